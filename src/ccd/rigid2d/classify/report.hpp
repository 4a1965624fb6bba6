#pragma once

// Turns the contact manifold into the points, normals and features that a `Touch` reports.

#include "ccd/rigid2d/classify/pair_touch.hpp"

#include <osculate/contact.hpp>

#include <span>

namespace osculate::detail {

/// Fills in the contacts, and the point, the normal and the kind of the feature that closes fastest.
/// @pre `touch.after` is set, and `touches` is not empty.
void report_contacts(Snapshot& now, std::span<const PairTouch> touches, Touch& touch);

/// Sorts contacts by their features. Pieces that share a vertex find the same contact, and only the first of
/// those is kept.
[[nodiscard]] Contacts sorted_contacts(std::vector<Contact> contacts);

}  // namespace osculate::detail
