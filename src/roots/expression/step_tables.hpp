#pragma once

#include "roots/expression/sign_table.hpp"

namespace osculate::detail {

/// The sign tables of a tape's steps. Only those of the critical operands and of the first result are kept.
struct StepTables {
  Tape tape;  ///< The tape that was given, or an equal one over common denominators.
  std::vector<SignTable> tables;

  [[nodiscard]] const SignTable& of_first_result() const { return tables[tape.results.front()]; }
};

/// The tables from one point to another. @throws Error past a limit.
[[nodiscard]] StepTables step_tables(const Tape& tape, const std::array<SharedRoot, 2>& ends,
                                     RootContext& context);

}  // namespace osculate::detail
