#pragma once

#include "ccd/rigid2d/candidates/candidate_search.hpp"
#include "ccd/rigid2d/classify/contact_classifier.hpp"

#include <optional>

namespace osculate::test {

struct Searched {
  std::optional<double> penetration;  ///< When some pair of pieces first goes deeper than allowed.
  std::size_t work = 0;
};

/// The exact search alone, over the window [0, 1].
inline Searched search_pieces(const Body& a, const Body& b, double depth = 0,
                              First sought = First::penetration) {
  detail::BudgetMeter budget;
  detail::BodyPair bodies(a, b, {}, 0, budget);
  bodies.allow_depth(depth, false);
  detail::Instant start(0);
  detail::CandidateSearch search(bodies, start, {0, 1}, nullptr, sought);
  for (detail::Instant* now = &start; now != nullptr && now->bounds().lo < 1; now = search.next()) {
    if (detail::ContactClassifier(bodies, *now).state(detail::Side::after) == State::penetrating)
      return {now->bounds().lo, budget.spent()};
  }
  return {std::nullopt, budget.spent()};
}

}  // namespace osculate::test
