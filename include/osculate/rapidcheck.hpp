#pragma once

// The generated cases as a RapidCheck generator. Link `osculate::testing` and your own RapidCheck.

#include <osculate/generate_linear.hpp>
#include <osculate/generate_space.hpp>

#include <rapidcheck.h>

#include <ostream>

namespace osculate {

namespace detail {
template <class Generated, class Kind>
rc::Gen<Generated> shrinking_cases(const Kind& kind,
                                   Generated (*generate)(std::uint64_t, std::uint64_t, const Kind&)) {
  static_cast<void>(generate(0, 0, kind));
  return [kind, generate](rc::Random random, int /*size*/) {
    return rc::shrinkable::shrinkRecur(generate(random.next(), 0, kind), [](const Generated& from) {
      return rc::seq::fromContainer(simpler_cases(from));
    });
  };
}
}  // namespace detail

/// How RapidCheck prints a counterexample: as a line for `osculate toi`.
inline void showValue(const Case& generated, std::ostream& out) { out << to_json(generated); }

/// A generator of cases of that kind. They shrink by `simpler_cases`, so a counterexample keeps its tangency
/// and its right answers.
///
/// @throws Error if `kind` sets an option that its family does not have.
[[nodiscard]] inline rc::Gen<Case> cases(const CaseKind& kind = {}) {
  return detail::shrinking_cases<Case>(kind, osculate::generate_case);
}

/// The generator for rigid bodies in space.
namespace space {

inline void showValue(const Case& generated, std::ostream& out) { out << to_json(generated); }

[[nodiscard]] inline rc::Gen<Case> cases(const CaseKind& kind = {}) {
  return detail::shrinking_cases<Case>(kind, space::generate_case);
}

}  // namespace space

/// The generator for vertices on straight paths. Its cases print as rows for `osculate toi --format`.
namespace linear {

inline void showValue(const Case& generated, std::ostream& out) {
  out << (generated.kind == Kind::vertex_face ? "vertex-face" : "edge-edge") << ", separation "
      << generated.settings.separation << '\n'
      << to_csv(generated);
}

[[nodiscard]] inline rc::Gen<Case> cases(const CaseKind& kind) {
  return detail::shrinking_cases<Case>(kind, linear::generate_case);
}

}  // namespace linear
}  // namespace osculate

template <>
struct rc::Arbitrary<osculate::Case> {
  static Gen<osculate::Case> arbitrary() { return osculate::cases(); }
};
