#pragma once

// Converts a query to a `Pair`, and the filter's findings to an answer, with the exact stage where it is
// needed. Callers must hold a `DefaultEnvironment`.

#include "ccd/linear/pair.hpp"
#include "core/budget.hpp"

namespace osculate::detail::straight {

using Answer = linear::Impact<Vec3>;

template <class Query>
inline constexpr Kind kind_of =
    std::is_same_v<Query, linear::VertexFace> ? Kind::vertex_face : Kind::edge_edge;

inline Pair pair_of(const linear::VertexFace& q) { return {{q.vertex, q.face[0], q.face[1], q.face[2]}}; }
inline Pair pair_of(const linear::EdgeEdge& q) { return {{q.a[0], q.a[1], q.b[0], q.b[1]}}; }
/// Lifts a query in the plane into space. The point becomes an edge perpendicular to the plane, which has the
/// same distance from the segment.
[[nodiscard]] Pair pair_of(const linear::PointSegment& query);

/// Converts the answer for a lifted pair back to the plane.
[[nodiscard]] linear::Impact<Vec2> in_the_plane(const Answer& answer);

/// The error message for invalid input. It is empty if the input is valid.
[[nodiscard]] std::string_view input_error(const linear::Settings& settings);
[[nodiscard]] std::string_view input_error(const linear::Path<Vec3>& path);

/// @pre The settings are valid. The next two functions need that too.
[[nodiscard]] FilterSettings filter_settings_of(const linear::Settings& settings);
[[nodiscard]] FilterResult<double> filter_one(Kind kind, const Pair& pair, const FilterSettings& aim);

/// The answer, from the exact stage if the filter did not decide. Its `t_safe` is still the filter's.
[[nodiscard]] Answer decide(Kind kind, const Pair& pair, const FilterSettings& aim,
                            const FilterResult<double>& findings, BudgetMeter& budget);

/// If the `t_safe` of a hit is far before its bracket, tries some later times and keeps the first that is
/// safe.
void raise_safe_time(Kind kind, const Pair& pair, const FilterSettings& aim, Answer& answer,
                     BudgetMeter& budget);

/// Runs `decide` and then `raise_safe_time`.
inline Answer finish(Kind kind, const Pair& pair, const FilterSettings& aim,
                     const FilterResult<double>& findings) {
  if (findings.outcome == outcome::miss) return {.status = Status::miss, .t_safe = 1};
  BudgetMeter budget;
  Answer answer = decide(kind, pair, aim, findings, budget);
  raise_safe_time(kind, pair, aim, answer, budget);
  return answer;
}

/// The fractions by which the search for a safe time backs off from the bracket, in the order that it tries
/// them.
inline constexpr std::array backoff_fractions{0x1p-30, 0x1p-22, 0x1p-14, 0x1p-6, 0.5};

/// Answers one query through all the stages.
[[nodiscard]] Answer answer_one(Kind kind, const Pair& pair, const linear::Settings& settings);

}  // namespace osculate::detail::straight
