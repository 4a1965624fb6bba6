#include "contact/inquiry.hpp"
#include "contact/safe_time.hpp"
#include "contact/toi.hpp"
#include "numeric/environment.hpp"
#include "numeric/rounding.hpp"

#include <deque>

namespace osculate {
namespace {

using namespace detail;

/// Whether the bounding circles stay further apart throughout the window than rounding could bring them.
bool is_remote(const Body& a, const Body& b, const Settings& settings) {
  const double t = middle(settings.window);
  const double far = magnitude(settings.window);
  const double speed = taxicab(b.motion.velocity - a.motion.velocity) +
                       taxicab(b.motion.acceleration - a.motion.acceleration) * far;
  double reach = settings.separation + speed * radius(settings.window);
  for (const Body* body : {&a, &b}) {
    const ShapeData& shape = ShapeData::of(body->shape);
    if (shape.has_half_plane()) return false;
    reach += shape.reach() + shape.rounding() + taxicab(body->motion.centre) + 2 * pose_error(*body, far);
  }
  return length(pose_at(b.motion, t).position - pose_at(a.motion, t).position) > inflated(reach);
}

/// Each hit's own safe time says nothing of the other bodies.
double safe_for_all(const Body& a, std::span<const Body> others, const Settings& settings, double latest) {
  std::deque<Budget> budgets;
  std::deque<Inquiry> inquiries;
  std::vector<const Scene*> scenes;
  for (const Body& b : others) {
    if (!is_remote(a, b, settings))
      scenes.push_back(
          &inquiries
               .emplace_back(a, b, settings, settings.window.lo, budgets.emplace_back(budget_for(settings)))
               .scene());
  }
  return safe_time(scenes, settings.window.lo, latest);
}

/// Keeps the earlier of the best hit so far and a hit on body `i`.
void keep_earlier(const Body& a, std::span<const Body> others, Settings settings, Method method, Impact hit,
                  std::size_t i, FirstImpact& best) {
  if (best.status == Status::hit && best.t.lo <= hit.t.hi && hit.t.lo <= best.t.hi) {
    settings.tolerance = 0;
    best = {solve(a, others[*best.body], settings, method), best.body};
    hit = solve(a, others[i], settings, method);
  }
  if (best.status == Status::error) return;
  if (best.status == Status::miss || hit.status == Status::error || hit.t.hi < best.t.lo) {
    best = {std::move(hit), i};
  } else {
    best.t = {std::min(best.t.lo, hit.t.lo), std::min(best.t.hi, hit.t.hi)};
  }
}

FirstImpact search(const Body& a, std::span<const Body> others, const Settings& settings, Method method) {
  check_query(a, {}, settings);
  FirstImpact best;
  best.status = Status::miss;
  best.t_safe = settings.window.hi;
  Stage stage = Stage::filter;
  for (std::size_t i = 0; i < others.size() && best.status != Status::error; ++i) {
    Impact impact = solve(a, others[i], settings, method);
    stage = std::max(stage, impact.stage);
    const bool deeper =
        impact.status == Status::overlap && (best.status != Status::overlap || impact.depth > best.depth);
    if (impact.status == Status::error || deeper) {
      best = {std::move(impact), i};
    } else if (impact.status == Status::hit && best.status != Status::overlap) {
      keep_earlier(a, others, settings, method, std::move(impact), i, best);
    } else if (best.status == Status::miss) {
      best.depth_bound = std::max(best.depth_bound, impact.depth_bound);
    }
  }
  best.stage = stage;
  if (best.status == Status::hit && others.size() > 1)
    best.t_safe = safe_for_all(a, others, settings, best.t.lo);
  return best;
}

}  // namespace

FirstImpact first_impact(const Body& a, std::span<const Body> others, const Settings& settings,
                         Method method) {
  const detail::DefaultEnvironment environment;
  try {
    return search(a, others, settings, method);
  } catch (const Error& error) {
    return {refusal(error, settings), std::nullopt};
  }
}

}  // namespace osculate
