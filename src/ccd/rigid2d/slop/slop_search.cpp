// The threshold is the slop plus the starting depth. The search keeps a time up to which the depth is proved
// to be within the threshold. It advances that time by following witnesses (see witness.hpp), and ends when
// the depth just afterwards is proved to be beyond the threshold.

#include "ccd/rigid2d/slop/slop_search.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/slop/slop_report.hpp"
#include "ccd/rigid2d/slop/witness.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// In local time, the bracket of a hit is at most 2^-bracket_bits wide, whatever the tolerance.
constexpr int bracket_bits = 44;
/// The bits of precision that the second and the third attempt add.
constexpr int extra_bits = 336;

/// The threshold of one attempt, rounded both ways.
struct DepthThreshold {
  WitnessLimit witness;  ///< A witness within this limit proves that the threshold is not passed.
  Dyadic deep;           ///< A depth beyond this proves that the threshold is passed.
  /// How far a witness may be too long, or may leave pieces in each other. It is zero except in the last
  /// attempt.
  Dyadic leeway;
};

class SlopSearch {
 public:
  enum class Outcome : std::uint8_t { clear, crossed, stalled };

  SlopSearch(QueryContext& context, double clear_until, double latest)
      : context_(context),
        bodies_(context.bodies()),
        start_(bodies_.local_time().local(context.settings().window.lo)),
        end_(bodies_.local_time().local(latest)),
        now_(bodies_.local_time().local(clear_until)),
        window_{context.settings().window.lo, latest},
        window_bounds_(bodies_.motion_bounds(bodies_.local_time().local(window_))) {}

  /// The first attempt settles nearly all queries. If the depth reaches the threshold without clearly passing
  /// it, a second attempt goes on at a higher precision, and a third with some leeway.
  Impact run() {
    const MinimumTranslation& initial = *context_.starting_translation();
    set_threshold(initial, context_.depth_bits(), false);
    if (initial.kind == MinimumTranslation::Kind::shortest) follow(stretched({start_, initial}));
    Outcome outcome = advance();
    if (outcome != Outcome::stalled || is_out_of_work()) return result(outcome, now_);

    const int bits = bodies_.budget().capped(context_.depth_bits() + extra_bits);
    const MinimumTranslation refined =
        initial.move.least == initial.move.most ? initial : find_minimum_translation(bodies_, start_, bits);
    set_threshold(refined, bits, false);
    outcome = advance();
    if (outcome != Outcome::stalled) return result(outcome, now_);

    const Dyadic proved = now_;
    set_threshold(refined, bits, true);
    outcome = advance();
    return result(outcome, now_ - proved < power_of_two(-40) ? proved : now_);
  }

 private:
  void set_threshold(const MinimumTranslation& initial, int bits, bool lenient) {
    const Dyadic slop = context_.settings().slop;
    const Dyadic leeway = lenient ? Dyadic(scene_size(window_bounds_)).scaled(-bits * 7 / 8) : Dyadic();
    const Dyadic deep = slop + initial.move.most + leeway;
    threshold_ = {{lenient ? deep : slop + initial.move.least, bits}, deep, leeway};
    if (lenient) depth_bound_ = std::max(depth_bound_, {(deep - slop - initial.move.least).enclosure().hi});
    gave_up_ = initial.kind != MinimumTranslation::Kind::shortest;
    margin_ = power_of_two(-bits * 13 / 16);
    step_ = 1;
    too_deep_.reset();
  }

  [[nodiscard]] int bits() const { return threshold_.witness.bits; }
  [[nodiscard]] bool is_out_of_work() const {
    return gave_up_ || bodies_.budget().spent() > bodies_.budget().nominal_limit() / 2;
  }
  /// The search looks a little past the window's end, since a touch at the end is a hit if the threshold is
  /// passed right after it.
  [[nodiscard]] Dyadic horizon() const { return end_ + margin_; }

  /// The width of a bracket that starts at `u`. It is within the tolerance or one ulp, if the precision can
  /// resolve that.
  [[nodiscard]] Dyadic resolution(const Dyadic& u) const {
    const LocalTime& local_time = bodies_.local_time();
    const Settings& settings = context_.settings();
    const double t = magnitude((local_time.origin() + u.scaled(local_time.scale())).enclosure());
    const double wanted = std::max(settings.tolerance.value_or(default_tolerance(settings.window)) / 4,
                                   std::nextafter(t, infinity) - t);
    return std::max(std::min(Dyadic(wanted).scaled(-local_time.scale()), power_of_two(-bracket_bits)),
                    power_of_two(-bits() * 5 / 8));
  }

  [[nodiscard]] Dyadic just_after(const Dyadic& u) const {
    return u + margin_ >= end_ ? horizon() + margin_ : std::min(u + resolution(u), end_);
  }

  DepthSample sample(const Dyadic& u) {
    // A minimum translation that is far beyond the threshold is expensive to find, and of no use.
    const double limit = 8 * threshold_.deep.nearest() + std::ldexp(window_bounds_.speed(), 8 - bracket_bits);
    DepthSample result{u, find_minimum_translation(bodies_, u, bits(), limit)};
    gave_up_ = gave_up_ || (result.way.kind == MinimumTranslation::Kind::unfinished && !is_deep(result));
    return result;
  }

  [[nodiscard]] bool is_deep(const DepthSample& at) const {
    return at.way.kind == MinimumTranslation::Kind::none || at.way.move.least > threshold_.deep;
  }

  [[nodiscard]] Shift stretched(const DepthSample& at) const {
    return stretched_witness(bodies_, at, threshold_.witness);
  }

  /// Each round measures the depth just after `now_`, and follows the witness that the measurement gives.
  /// From the third round on, it also takes a step.
  Outcome advance() {
    stall_count_ = 0;
    for (int round = 0; now_ <= end_; ++round) {
      if (is_out_of_work()) return Outcome::stalled;
      const Dyadic before = now_;
      exact_times_ = exact_times_ || round > 0;
      if (too_deep_ && too_deep_->time <= just_after(now_)) return Outcome::crossed;
      DepthSample next = sample(just_after(now_));
      if (is_deep(next)) {
        too_deep_ = std::move(next);
        leave_start();
        return Outcome::crossed;
      }
      follow(stretched(next));
      if (round < 2 || now_ > end_) continue;
      if (round == 2 && now_ > before)
        step_ = std::clamp((now_ - before).scaled(4), power_of_two(-20), step_);
      const bool cramped = !take_step();
      if (has_stalled(now_ - before, cramped)) return Outcome::stalled;
    }
    return Outcome::clear;
  }

  /// Counts the consecutive rounds that gain almost nothing. The last attempt allows many of them, since each
  /// gets about one bit closer to a peak of the depth. It allows fewer if it is `cramped`, which means that
  /// there is no free room around the minimum translation.
  bool has_stalled(const Dyadic& progress, bool cramped) {
    const Dyadic least = resolution(now_);
    const int cost = threshold_.leeway.is_zero() ? bits() : cramped ? bits() / 8 : 1;
    stall_count_ = progress < least && (cramped || step_ < least) ? stall_count_ + cost : 0;
    return stall_count_ > 3 * bits();
  }

  /// Moves the bracket's start past the window's start, if it can.
  void leave_start() {
    if (now_ != start_ || too_deep_->way.kind != MinimumTranslation::Kind::shortest) return;
    exact_times_ = true;
    follow(stretched(*too_deep_));
  }

  /// Advances `now_` for as long as a witness holds, up to `to` at most.
  void follow(const Shift& witness, const Dyadic& to, const Dyadic& overlap = {}) {
    const Dyadic last = std::min({to, horizon(), too_deep_ ? too_deep_->time : to});
    if (now_ >= last || now_ > end_) return;
    BodyPair shifted = bodies_.shifted(witness);
    if (!overlap.is_zero()) shifted.allow_depth(overlap, true);
    const int time_bits = exact_times_ ? bodies_.budget().capped(bits() + 16) - 16
                                       : std::max(bracket_bits, -resolution(now_).top_bit()) + 4;
    WitnessProgress followed = follow_witness(shifted, now_, last, time_bits, context_.recorder());
    if (followed.until == now_) return;
    now_ = std::move(followed.until);
    depth_bound_ = std::max(depth_bound_, followed.depth_bound);
    if (!overlap.is_zero()) depth_bound_ = std::max(depth_bound_, {overlap.enclosure().hi});
  }

  void follow(const Shift& witness) { follow(witness, horizon()); }

  /// How deep the pieces may stay in each other, where a minimum translation is inexact and has no room
  /// around it. It is zero if there is a point or a segment, which could otherwise slip along a seam.
  [[nodiscard]] Dyadic overlap_for(const DepthSample& a, const DepthSample& b) const {
    if (threshold_.leeway.is_zero()) return {};
    for (const int body : {0, 1}) {
      bodies_.budget().spend(bodies_.shape(body).pieces.size() / 32);
      if (bodies_.separation() == 0 &&
          std::ranges::any_of(bodies_.shape(body).pieces, &Piece::has_no_interior))
        return {};
    }
    return std::max(threshold_.leeway, (a.way.move.error + b.way.move.error).scaled(3));
  }

  [[nodiscard]] Dyadic step_end(const Dyadic& from) const {
    const Dyadic goal = too_deep_ && last_shallow_ > from ? last_shallow_ : from < end_ ? end_ : horizon();
    return std::min(from + step_, goal);
  }

  /// Follows the minimum translation itself for one step of time, for cases such as a wedge in which no
  /// constant witness lasts. Returns false if the translation has no room around it.
  bool take_step() {
    const DepthSample here = sample(now_);
    if (here.way.kind != MinimumTranslation::Kind::shortest || is_deep(here)) return false;
    follow(stretched(here));
    const std::optional<Complex> first_step = step_into_open(bodies_, here, threshold_.witness);
    DepthSample there = sample(step_end(here.time));
    if (is_deep(there)) there = narrow_to_bracket(here, std::move(there));
    if (there.time > now_ && !gave_up_) follow_between(here, first_step, there);
    if (now_ < there.time) {
      keep_relative_position(here);
      keep_relative_position(there);
    }
    const Dyadic span = there.time - here.time;
    if (!span.is_zero()) step_ = now_ >= there.time ? std::min(Dyadic(1), span.scaled(2)) : span.scaled(-1);
    if (!first_step && now_ == here.time) skip_by_leeway();
    return first_step.has_value();
  }

  /// A pocket that opens from a single point has no room for a witness at first. But until the bodies have
  /// moved by the leeway, the minimum translation still separates them to within the leeway. So that much
  /// time can be skipped.
  void skip_by_leeway() {
    if (window_bounds_.speed() > 0)
      now_ = now_ + std::min(margin_, quotient(threshold_.leeway, window_bounds_.speed(), 8));
  }

  /// Follows the witness that keeps the bodies' relative position, for an exact fit. The minimum translation
  /// may not be a dyadic point. It is then free only to within its error, which counts as leeway.
  void keep_relative_position(const DepthSample& at) {
    const Dyadic& error = at.way.move.error;
    if (now_ > end_ || gave_up_ || (threshold_.leeway.is_zero() && !error.is_zero())) return;
    Dyadic until = keep_relative_position_until(bodies_, at, now_, horizon(), threshold_.witness);
    if (until == now_) return;
    now_ = std::move(until);
    if (!error.is_zero()) depth_bound_ = std::max(depth_bound_, {error.scaled(2).enclosure().hi});
  }

  /// Tries witnesses that lead from one minimum translation to a later one: a line, a parabola, and each end
  /// held constant.
  void follow_between(const DepthSample& here, const std::optional<Complex>& first_step,
                      const DepthSample& there) {
    const WitnessLimit& limit = threshold_.witness;
    const std::optional<Complex> last_step = step_into_open(bodies_, there, limit);
    const Dyadic overlap = first_step && last_step ? Dyadic() : overlap_for(here, there);
    const std::array<Complex, 2> steps{first_step.value_or(Complex()), last_step.value_or(Complex())};
    const auto move_at = [&](const DepthSample& at, const Complex& step) {
      return in_world(bodies_, at.time, at.way.move.middle + step, bits());
    };
    const Complex first = move_at(here, steps[0]);
    const Complex last = move_at(there, steps[1]);
    const auto follow_curve = [&](const Complex& halfway) {
      if (const auto witness = curved_witness(bodies_, here.time, there.time, {first, halfway, last}, limit))
        follow(*witness, there.time, overlap);
    };
    follow_curve(Dyadic(0.5) * (first + last));
    if (now_ >= there.time || now_ > end_) return;

    DepthSample halfway = sample((here.time + there.time).scaled(-1));
    if (is_deep(halfway)) {
      narrow_to_bracket(here, std::move(halfway));
      return;
    }
    follow_curve(move_at(halfway, Dyadic(0.5) * (steps[0] + steps[1])));
    // The minimum translation can jump from one opening to another. The later opening must then be free
    // before the jump.
    if (const auto witness = constant_witness(bodies_, here, steps[0], limit))
      follow(*witness, horizon(), overlap);
    if (const auto witness = constant_witness(bodies_, there, steps[1], limit))
      follow(*witness, horizon(), overlap);
  }

  /// Narrows a span with a shallow start and a deep end to a bracket, and returns the bracket's start. It
  /// uses the Illinois variant of false position, and bisects where the depth jumps. The choice of times
  /// needs no proof.
  DepthSample narrow_to_bracket(DepthSample shallow, DepthSample deep) {
    const auto excess = [this](const DepthSample& at) { return at.way.move.least - threshold_.deep; };
    std::array<Dyadic, 2> values{excess(shallow), excess(deep)};
    std::optional<bool> last_was_deep;
    for (int i = 1; deep.time - shallow.time > resolution(shallow.time) && !gave_up_; ++i) {
      const Dyadic span = deep.time - shallow.time;
      const Dyadic least = resolution(shallow.time).scaled(-1);
      const bool bisects = i % 4 == 0 || deep.way.kind != MinimumTranslation::Kind::shortest;
      const Dyadic share = bisects ? Dyadic(0.5) : quotient(values[0], values[0] - values[1], 64);
      const Dyadic u = shallow.time + std::clamp(span * share, least, span - least);
      DepthSample at = sample(to_multiple(u, least.top_bit() - 4, -1));
      const bool at_is_deep = is_deep(at);
      values[at_is_deep ? 1 : 0] = excess(at);
      if (last_was_deep == at_is_deep) values[at_is_deep ? 0 : 1] = values[at_is_deep ? 0 : 1].scaled(-1);
      last_was_deep = at_is_deep;
      (at_is_deep ? deep : shallow) = std::move(at);
    }
    if (!too_deep_ || deep.time < too_deep_->time) {
      too_deep_ = std::move(deep);
      last_shallow_ = shallow.time;
    }
    return shallow;
  }

  /// A search that stalled has proved nothing past `now_`. So it reports a hit there, and `depth_bound` says
  /// how far the depth may be short of the threshold.
  Impact result(Outcome outcome, const Dyadic& proved) {
    Impact impact;
    impact.status = outcome == Outcome::clear ? Status::miss : Status::hit;
    if (outcome != Outcome::clear) {
      const Dyadic last = outcome == Outcome::crossed ? too_deep_->time : now_;
      if (last > end_ && now_ < end_)
        depth_bound_ = std::max(depth_bound_, {((last - now_) * window_bounds_.speed()).enclosure().hi});
      const DepthSample shown =
          outcome == Outcome::crossed && is_continuous(*too_deep_) ? *too_deep_ : sample(now_);
      if (outcome == Outcome::stalled) {
        const Dyadic shortfall = std::max(threshold_.deep - shown.way.move.least, threshold_.leeway);
        depth_bound_ = std::max(depth_bound_, {shortfall.enclosure().hi});
      }
      describe_slop_hit(bodies_, shown, {proved.enclosure().lo, last.enclosure().hi}, bits(), impact);
      impact.t = {in_window(proved).lo, in_window(last).hi};
    }
    impact.depth_bound = depth_bound_;
    return impact;
  }

  /// Where a pocket closes, the depth jumps, and the minimum translation after the jump says nothing about
  /// what was hit.
  [[nodiscard]] bool is_continuous(const DepthSample& deep) const {
    return deep.way.kind == MinimumTranslation::Kind::shortest &&
           deep.way.move.least - threshold_.deep <= ((deep.time - now_) * window_bounds_.speed()).scaled(16);
  }

  [[nodiscard]] Interval in_window(const Dyadic& u) const {
    return (bodies_.local_time().origin() + std::min(u, end_).scaled(bodies_.local_time().scale()))
        .enclosure();
  }

  QueryContext& context_;
  BodyPair& bodies_;
  Dyadic start_;
  Dyadic end_;
  Dyadic now_;  ///< It is proved that the threshold is not passed up to this local time.
  Interval window_;
  MotionBounds window_bounds_;
  DepthThreshold threshold_;
  Dyadic margin_;  ///< How far the search looks past the end.
  Dyadic step_;
  std::optional<DepthSample> too_deep_;  ///< The earliest sample that is known to be too deep.
  Dyadic last_shallow_;                  ///< A time just before `too_deep_` that is not too deep.
  std::optional<double> depth_bound_;    ///< Becomes the result's `depth_bound`.
  int stall_count_ = 0;
  /// Whether to find the time at which a witness fails to the full precision, and not only to a bracket's
  /// width.
  bool exact_times_ = false;
  bool gave_up_ = false;  ///< A minimum translation could not be found within its share of the work.
};

}  // namespace

Impact search_whole_depth(QueryContext& context, double clear_until, double latest) {
  return SlopSearch(context, clear_until, latest).run();
}

}  // namespace osculate::detail
