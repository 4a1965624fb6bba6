#pragma once

#include "roots/expression/endpoint.hpp"
#include "roots/expression/table_cursor.hpp"

namespace osculate::detail {

/// What an operation leaves of a stretch or a point where its critical operand has that sign: `undefined`,
/// `undecided`, or nothing if the operation has a value there.
/// @throws Error if the operand cannot be told from zero.
[[nodiscard]] std::optional<SignState> obstacle_for(Break at_zero, SignState critical);

/// Visits the points at which one step of a tape may fail to be analytic, from one end of the interval to the
/// other, and the stretches between them.
class StretchWalk {
 public:
  /// `tables` holds the sign table of each critical operand below step `last`. The walk also stops at each
  /// point of `stops`, which must span the interval.
  StretchWalk(const Tape& whole, std::uint32_t last, std::span<const SignTable> tables,
              const SignTable& stops, RootContext& context);

  /// Moves to the next point. Returns false after the end of the interval.
  bool advance();

  [[nodiscard]] const Breakpoint& point() const { return point_; }
  /// The function with the signs that its critical operands have at the point, and none assumed in a cluster.
  [[nodiscard]] AnalyticBranch branch_at_point() const { return branch_with_signs_here(point_.proved); }

  /// If the critical operands have just one breakpoint in the point's cluster, and that is proved: its root.
  [[nodiscard]] SharedRoot proved_root_of_operands() const;

  /// The stretch below the point. It has no branch at the first point.
  [[nodiscard]] const Stretch& stretch() const { return below_.stretch; }
  /// Set if the function is `undefined` on that stretch, or if one of its critical operands is `undecided`.
  [[nodiscard]] std::optional<SignState> obstacle() const { return below_.obstacle; }
  /// Whether the function surely has a value all over that stretch.
  [[nodiscard]] bool has_values() const { return below_.has_values; }
  /// The sign of `stops` on that stretch.
  [[nodiscard]] SignState sign_of_stops() const { return below_.sign_of_stops; }

 private:
  /// A use of a critical operand. Table i + 1 of the cursor is that of operand i.
  struct Operand {
    std::uint32_t step;
    Break at_zero;
  };

  struct Side {
    Stretch stretch;
    std::optional<SignState> obstacle{};
    bool has_values = true;
    SignState sign_of_stops = SignState::positive;
  };

  [[nodiscard]] static std::vector<Operand> operands_of(const Tape& tape);
  [[nodiscard]] std::vector<const SignTable*> tables_of_operands(std::span<const SignTable> tables,
                                                                 const SignTable& stops) const;
  [[nodiscard]] Side side_above() const;
  [[nodiscard]] bool may_jump(std::size_t operand) const;
  [[nodiscard]] bool may_jump() const;
  [[nodiscard]] AnalyticBranch branch_with_signs_here(bool is_assumed) const;
  void examine_point();
  [[nodiscard]] SignState own_sign();
  [[nodiscard]] bool has_no_root_in_cluster() const;
  [[nodiscard]] Endpoint endpoint(int side, const AnalyticBranch& branch) const;

  std::vector<std::uint32_t> origins_;
  std::shared_ptr<const Tape> tape_;
  std::vector<Operand> operands_;
  TableCursor cursor_;
  RootContext& context_;
  Breakpoint point_;
  Side below_;
  Side above_;
};

/// The sign of a function's value at a point, with ever more bits, or nothing if the deepest precision cannot
/// tell it from zero.
[[nodiscard]] std::optional<int> sign_at_point(const AnalyticBranch& f, ExpressionRoot& at,
                                               RootContext& context);

}  // namespace osculate::detail
