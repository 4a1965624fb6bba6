#pragma once

#include "contact/pair_touch.hpp"

#include <osculate/contact.hpp>

#include <span>

namespace osculate::detail {

/// Fills in the contacts, and the point, normal, features, order and sign of the pair that closes fastest.
/// @pre `touch.after` is set, and there is a touch.
void report_contacts(Snapshot& now, std::span<const PairTouch> touches, Touch& touch);

}  // namespace osculate::detail
