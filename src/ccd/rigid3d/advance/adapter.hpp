#pragma once

// Converts the filter's verdict to a `space::Impact`.

#include "ccd/rigid3d/advance/verdict.hpp"
#include "ccd/search/states.hpp"

namespace osculate::detail::rigid3d {

/// A verdict with room for all its contacts. That room is not cleared, which would be a large share of a
/// query's time.
class WholeVerdict : public Verdict {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  WholeVerdict() { room = {reinterpret_cast<space::Contact*>(bytes_.data()), most_contacts}; }
  WholeVerdict(const WholeVerdict&) = delete;
  WholeVerdict(WholeVerdict&&) = delete;
  WholeVerdict& operator=(const WholeVerdict&) = delete;
  WholeVerdict& operator=(WholeVerdict&&) = delete;
  ~WholeVerdict() = default;

 private:
  alignas(space::Contact) std::array<std::byte, most_contacts * sizeof(space::Contact)> bytes_;
};

/// Overwrites every member of a result. @pre The verdict's room holds all its contacts.
OSCULATE_HOST void write_impact(const Verdict& verdict, space::Impact& impact) {
  impact.t = verdict.t;
  impact.point = verdict.point;
  impact.normal = verdict.normal;
  impact.features = verdict.features;
  impact.before = verdict.before;
  impact.after = verdict.after;
  impact.transition =
      verdict.status == Status::hit ? transition_of(verdict.before, verdict.after) : Transition::resting;
  impact.order = verdict.order;
  impact.sign = verdict.sign;
  impact.depth_bound.reset();
  impact.contacts.assign(verdict.room.first(verdict.contact_count));
  impact.status = verdict.status;
  impact.stage = Stage::filter;
  impact.t_safe = verdict.t_safe;
  impact.depth = verdict.depth;
  impact.message.clear();
}

OSCULATE_HOST void write_miss(double end, space::Impact& impact) { write_impact({.t_safe = end}, impact); }

}  // namespace osculate::detail::rigid3d
