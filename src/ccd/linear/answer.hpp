#pragma once

// From a query to its pair, and from the filter's findings to its answer. Callers hold a
// `DefaultEnvironment`.

#include "ccd/linear/pair.hpp"
#include "core/budget.hpp"

namespace osculate::detail::straight {

using Answer = linear::Impact<Vec3>;

template <class Query>
inline constexpr Kind kind_of =
    std::is_same_v<Query, linear::VertexFace> ? Kind::vertex_face : Kind::edge_edge;

inline Pair pair_of(const linear::VertexFace& q) { return {{q.vertex, q.face[0], q.face[1], q.face[2]}}; }
inline Pair pair_of(const linear::EdgeEdge& q) { return {{q.a[0], q.a[1], q.b[0], q.b[1]}}; }
/// The point becomes an edge across the plane, which has the same distance from the segment.
[[nodiscard]] Pair pair_of(const linear::PointSegment& query);

/// The answer to such a pair, as one to its query.
[[nodiscard]] linear::Impact<Vec2> in_the_plane(const Answer& answer);

/// Why these are refused; empty if they are not.
[[nodiscard]] std::string_view fault_in(const linear::Settings& settings);
[[nodiscard]] std::string_view fault_in(const linear::Path<Vec3>& path);

/// @pre The settings are valid; so for the next two.
[[nodiscard]] Aim aim_of(const linear::Settings& settings);
[[nodiscard]] Findings<double> filter_alone(Kind kind, const Pair& pair, const Aim& aim);

/// The answer, by the exact stage if the filter did not decide. Its `t_safe` is only the filter's.
[[nodiscard]] Answer decide(Kind kind, const Pair& pair, const Aim& aim, const Findings<double>& findings,
                            BudgetMeter& budget);

/// Raises the `t_safe` of a hit that is far from its bracket, by trying some later times.
void raise_safe_time(Kind kind, const Pair& pair, const Aim& aim, Answer& answer, BudgetMeter& budget);

/// Both of those.
inline Answer finish(Kind kind, const Pair& pair, const Aim& aim, const Findings<double>& findings) {
  if (findings.outcome == found::miss) return {.status = Status::miss, .t_safe = 1};
  BudgetMeter budget;
  Answer answer = decide(kind, pair, aim, findings, budget);
  raise_safe_time(kind, pair, aim, answer, budget);
  return answer;
}

/// The shares of a time to give up, in turn, in the search for a safe one.
inline constexpr std::array retreats{0x1p-30, 0x1p-22, 0x1p-14, 0x1p-6, 0.5};

[[nodiscard]] Answer answer_alone(Kind kind, const Pair& pair, const linear::Settings& settings);

}  // namespace osculate::detail::straight
