#pragma once

#include "ccd/rigid2d/classify/pair_touch.hpp"

#include <osculate/contact.hpp>

#include <span>

namespace osculate::detail {

/// Fills in the contacts, and the point, the normal and the kind of the feature that closes fastest.
/// @pre `touch.after` is set, and there is a touch.
void report_contacts(Snapshot& now, std::span<const PairTouch> touches, Touch& touch);

/// By their features. Pieces that share a vertex find the same contact; the first of them is kept.
[[nodiscard]] Contacts in_order(std::vector<Contact> contacts);

}  // namespace osculate::detail
