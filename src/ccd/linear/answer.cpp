#include "ccd/linear/answer.hpp"

#include "ccd/linear/exact.hpp"
#include "ccd/linear/filter.hpp"
#include "core/environment.hpp"

#include <algorithm>

namespace osculate::detail::straight {
namespace {

bool is_proved_miss(Kind kind, const Pair& pair, const FilterSettings& aim, BudgetMeter& budget) {
  const double outcome = filter_one(kind, pair, aim).outcome;
  try {
    return outcome == outcome::miss ||
           (outcome != outcome::hit && !first_touch(kind, pair, aim.separation, budget));
  } catch (const OverBudget&) {
    return false;
  }
}

/// The error for a query that was stopped or ran out of work. It keeps the times that the filter proved.
Answer unfinished(const FilterResult<double>& findings) {
  const std::string_view reason = reason_to_stop();
  return {.t = {findings.clear, 1},
          .t_safe = findings.safe,
          .message = !reason.empty()
                         ? reason
                         : "the query needs more work than its budget allows, since doubles cannot "
                           "decide it and its exact numbers are so long"};
}

void write_hit(Kind kind, const Pair& pair, const Approach& approach, Answer& answer) {
  answer.status = Status::hit;
  answer.normal = approach.normal;
  write_weights(kind, approach.u, approach.v, answer.weights.data());
  for (int i = 0; i < 4; ++i)
    answer.point = answer.point + answer.weights[i] / 2 * rounded_position(pair.vertex[i], answer.t.lo);
}

}  // namespace

Pair pair_of(const linear::PointSegment& query) {
  // Any height gives the same answer. One near the query's own size keeps the filter's bounds tight.
  double height = 0x1p-1000;
  for (const linear::Path<Vec2>& end : query.segment) {
    for (const Vec2 offset : {end.start - query.point.start, end.end - query.point.end})
      height = std::max({height, std::abs(offset.x), std::abs(offset.y)});
  }
  height = std::min(height, limits::magnitude);
  const auto lifted = [](const linear::Path<Vec2>& path, double z) {
    return linear::Path<Vec3>{{path.start.x, path.start.y, z}, {path.end.x, path.end.y, z}};
  };
  return {{lifted(query.point, -height), lifted(query.point, height), lifted(query.segment[0], 0),
           lifted(query.segment[1], 0)}};
}

linear::Impact<Vec2> in_the_plane(const Answer& answer) {
  return {answer.status,
          answer.stage,
          answer.t,
          answer.t_safe,
          {answer.status == Status::hit ? 1.0 : 0.0, answer.weights[2], answer.weights[3], 0},
          {answer.point.x, answer.point.y},
          {answer.normal.x, answer.normal.y},
          answer.message};
}

std::string_view input_error(const linear::Settings& settings) {
  if (!(settings.separation >= 0 && settings.separation <= limits::magnitude))
    return "the separation must be from 0 to 1e100";
  return settings.tolerance >= 0 ? "" : "the tolerance must be 0 or more";
}

std::string_view input_error(const linear::Path<Vec3>& path) {
  for (const Vec3 at : {path.start, path.end}) {
    if (!is_in_range(at)) return "a coordinate is not finite, or is beyond 1e100";
  }
  return "";
}

FilterSettings filter_settings_of(const linear::Settings& settings) {
  // A bracket is 3/4 of the width plus a rounding error of 2⁻⁵³, so a smaller tolerance needs the exact
  // stage.
  return {settings.separation, settings.tolerance < 0x1p-48 ? 0 : std::min(settings.tolerance, 0x1p-20)};
}

FilterResult<double> filter_one(Kind kind, const Pair& pair, const FilterSettings& aim) {
  return kind == Kind::vertex_face ? run_filter<Kind::vertex_face>(pair, aim)
                                   : run_filter<Kind::edge_edge>(pair, aim);
}

Answer decide(Kind kind, const Pair& pair, const FilterSettings& aim, const FilterResult<double>& findings,
              BudgetMeter& budget) {
  if (findings.outcome == outcome::miss) return {.status = Status::miss, .t_safe = 1};
  Answer answer{.t = {findings.clear, findings.hi}, .t_safe = findings.safe};
  if (findings.outcome == outcome::hit) {
    write_hit(kind, pair, {findings.u, findings.v, {findings.nx, findings.ny, findings.nz}}, answer);
    return answer;
  }
  for (const linear::Path<Vec3>& path : pair.vertex) {
    if (const std::string_view fault = input_error(path); !fault.empty()) return {.message = fault};
  }
  if (!reason_to_stop().empty()) return unfinished(findings);
  std::optional<Interval> t;
  try {
    t = first_touch(kind, pair, aim.separation, budget);
  } catch (const OverBudget&) {
    return unfinished(findings);
  }
  if (!t) return {.status = Status::miss, .stage = Stage::precise, .t_safe = 1};
  answer.stage = Stage::precise;
  answer.t = *t;
  write_hit(kind, pair, approach_at(kind, pair, *t), answer);
  return answer;
}

void raise_safe_time(Kind kind, const Pair& pair, const FilterSettings& aim, Answer& answer,
                     BudgetMeter& budget) {
  if (answer.status != Status::hit) return;
  for (const double retreat : backoff_fractions) {
    if (answer.t_safe >= answer.t.lo * (1 - 4 * retreat) && answer.t_safe > 0) return;
    const double t = answer.t.lo * (1 - retreat);
    if (t <= answer.t_safe) return;
    Pair shortened = pair;
    for (linear::Path<Vec3>& path : shortened.vertex) path.end = rounded_position(path, t);
    if (!is_proved_miss(kind, shortened, aim, budget)) continue;
    answer.t_safe = t;
    return;
  }
}

Answer answer_one(Kind kind, const Pair& pair, const linear::Settings& settings) {
  if (const std::string_view fault = input_error(settings); !fault.empty()) return {.message = fault};
  const FilterSettings aim = filter_settings_of(settings);
  return finish(kind, pair, aim, filter_one(kind, pair, aim));
}

}  // namespace osculate::detail::straight

namespace osculate::linear {

using detail::straight::answer_one;
using detail::straight::pair_of;

Vec3 position_at(const Path<Vec3>& path, double t) noexcept {
  const detail::DefaultEnvironment environment;
  return detail::straight::rounded_position(path, t);
}

Vec2 position_at(const Path<Vec2>& path, double t) noexcept {
  const detail::DefaultEnvironment environment;
  return detail::straight::rounded_position(path, t);
}

Impact<Vec3> time_of_impact(const VertexFace& query, const Settings& settings) {
  const detail::DefaultEnvironment environment;
  return answer_one(Kind::vertex_face, pair_of(query), settings);
}

Impact<Vec3> time_of_impact(const EdgeEdge& query, const Settings& settings) {
  const detail::DefaultEnvironment environment;
  return answer_one(Kind::edge_edge, pair_of(query), settings);
}

Impact<Vec2> time_of_impact(const PointSegment& query, const Settings& settings) {
  const detail::DefaultEnvironment environment;
  return detail::straight::in_the_plane(answer_one(Kind::edge_edge, pair_of(query), settings));
}

}  // namespace osculate::linear
