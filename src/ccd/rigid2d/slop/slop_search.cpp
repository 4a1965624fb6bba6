// The search keeps a time up to which the depth is proved to be within the threshold. It moves that time on
// by following witnesses, and ends when the depth just after it is proved to be beyond the threshold.

#include "ccd/rigid2d/slop/slop_search.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/slop/slop_report.hpp"
#include "ccd/rigid2d/slop/witness.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// The bracket of a hit is at most 2^-this in local time, whatever the tolerance.
constexpr int bracket_bits = 44;
/// The bits that the second and the third attempt add.
constexpr int closer_look = 336;

/// What one attempt takes as the threshold.
struct DepthThreshold {
  WitnessLimit witness;  ///< A witness within this proves that the threshold is not passed,
  Dyadic deep;           ///< and a depth beyond this that it is.
  /// Not zero in the last attempt: how far a witness may be too long, or leave pieces in each other.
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
        whole_(bodies_.motion_bounds(bodies_.local_time().local(window_))) {}

  /// The first attempt settles nearly all queries. If the depth comes to the threshold without plainly
  /// passing it, a second attempt goes on at a higher precision, and a third with a leeway.
  Impact run() {
    const MinimumTranslation& opening = *context_.starting_translation();
    set_threshold(opening, context_.depth_bits(), false);
    if (opening.kind == MinimumTranslation::Kind::shortest) follow(stretched({start_, opening}));
    Outcome outcome = advance();
    if (outcome != Outcome::stalled || is_out_of_work()) return result(outcome, now_);

    const int bits = bodies_.budget().capped(context_.depth_bits() + closer_look);
    const MinimumTranslation closer =
        opening.move.least == opening.move.most ? opening : find_minimum_translation(bodies_, start_, bits);
    set_threshold(closer, bits, false);
    outcome = advance();
    if (outcome != Outcome::stalled) return result(outcome, now_);

    const Dyadic proved = now_;
    set_threshold(closer, bits, true);
    outcome = advance();
    return result(outcome, now_ - proved < power_of_two(-40) ? proved : now_);
  }

 private:
  void set_threshold(const MinimumTranslation& opening, int bits, bool lenient) {
    const Dyadic slop = context_.settings().slop;
    const Dyadic leeway = lenient ? Dyadic(scene_size(whole_)).scaled(-bits * 7 / 8) : Dyadic();
    const Dyadic deep = slop + opening.move.most + leeway;
    threshold_ = {{lenient ? deep : slop + opening.move.least, bits}, deep, leeway};
    if (lenient) doubt_ = std::max(doubt_, {(deep - slop - opening.move.least).enclosure().hi});
    gave_up_ = opening.kind != MinimumTranslation::Kind::shortest;
    margin_ = power_of_two(-bits * 13 / 16);
    step_ = 1;
    beyond_.reset();
  }

  [[nodiscard]] int bits() const { return threshold_.witness.bits; }
  [[nodiscard]] bool is_out_of_work() const {
    return gave_up_ || bodies_.budget().spent() > bodies_.budget().nominal_limit() / 2;
  }
  /// A touch at the window's end is a hit if the threshold is passed right after it.
  [[nodiscard]] Dyadic horizon() const { return end_ + margin_; }

  /// The width of a bracket that starts at `u`: within the tolerance or an ulp, if the precision resolves
  /// that.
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
    // A way out that is far beyond the threshold is dear to find, and of no use.
    const double limit = 8 * threshold_.deep.nearest() + std::ldexp(whole_.speed(), 8 - bracket_bits);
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

  /// Each round measures the depth just after `now_`, and follows the witness that this gives. From the third
  /// round on, it also takes a step.
  Outcome advance() {
    idleness_ = 0;
    for (int round = 0; now_ <= end_; ++round) {
      if (is_out_of_work()) return Outcome::stalled;
      const Dyadic before = now_;
      exact_times_ = exact_times_ || round > 0;
      if (beyond_ && beyond_->time <= just_after(now_)) return Outcome::crossed;
      DepthSample next = sample(just_after(now_));
      if (is_deep(next)) {
        beyond_ = std::move(next);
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

  /// Counts the rounds in a row that gain next to nothing. The last attempt allows many, since it closes in
  /// on a peak of the depth by about a bit in each, unless it is `cramped`: the way out has no room around
  /// it.
  bool has_stalled(const Dyadic& progress, bool cramped) {
    const Dyadic least = resolution(now_);
    const int cost = threshold_.leeway.is_zero() ? bits() : cramped ? bits() / 8 : 1;
    idleness_ = progress < least && (cramped || step_ < least) ? idleness_ + cost : 0;
    return idleness_ > 3 * bits();
  }

  /// A bracket starts after the window's start if it can.
  void leave_start() {
    if (now_ != start_ || beyond_->way.kind != MinimumTranslation::Kind::shortest) return;
    exact_times_ = true;
    follow(stretched(*beyond_));
  }

  /// Follows a witness from `now_`, up to `to` at most.
  void follow(const Shift& witness, const Dyadic& to, const Dyadic& overlap = {}) {
    const Dyadic last = std::min({to, horizon(), beyond_ ? beyond_->time : to});
    if (now_ >= last || now_ > end_) return;
    BodyPair shifted = bodies_.shifted(witness);
    if (!overlap.is_zero()) shifted.allow_depth(overlap, true);
    const int time_bits = exact_times_ ? bodies_.budget().capped(bits() + 16) - 16
                                       : std::max(bracket_bits, -resolution(now_).top_bit()) + 4;
    Followed followed = follow_witness(shifted, now_, last, time_bits, context_.recorder());
    if (followed.until == now_) return;
    now_ = std::move(followed.until);
    doubt_ = std::max(doubt_, followed.depth_bound);
    if (!overlap.is_zero()) doubt_ = std::max(doubt_, {overlap.enclosure().hi});
  }

  void follow(const Shift& witness) { follow(witness, horizon()); }

  /// How deep the pieces may stay in each other where a way out has no room around it, and is not exact. A
  /// point or a segment gets nothing, since it could then slip along a seam.
  [[nodiscard]] Dyadic overlap_for(const DepthSample& a, const DepthSample& b) const {
    if (threshold_.leeway.is_zero()) return {};
    for (const int body : {0, 1}) {
      bodies_.budget().spend(bodies_.model(body).pieces.size() / 32);
      if (bodies_.separation() == 0 &&
          std::ranges::any_of(bodies_.model(body).pieces, &Piece::has_no_interior))
        return {};
    }
    return std::max(threshold_.leeway, (a.way.move.error + b.way.move.error).scaled(3));
  }

  [[nodiscard]] Dyadic step_end(const Dyadic& from) const {
    const Dyadic goal = beyond_ && last_shallow_ > from ? last_shallow_ : from < end_ ? end_ : horizon();
    return std::min(from + step_, goal);
  }

  /// Where no constant witness lasts, as in a wedge, follows the way out itself for one step of time. False
  /// if the way out has no room around it.
  bool take_step() {
    const DepthSample here = sample(now_);
    if (here.way.kind != MinimumTranslation::Kind::shortest || is_deep(here)) return false;
    follow(stretched(here));
    const std::optional<Complex> first_step = step_into_open(bodies_, here, threshold_.witness);
    DepthSample there = sample(step_end(here.time));
    if (is_deep(there)) there = close_in(here, std::move(there));
    if (there.time > now_ && !gave_up_) follow_between(here, first_step, there);
    if (now_ < there.time) {
      keep_place(here);
      keep_place(there);
    }
    const Dyadic span = there.time - here.time;
    if (!span.is_zero()) step_ = now_ >= there.time ? std::min(Dyadic(1), span.scaled(2)) : span.scaled(-1);
    if (!first_step && now_ == here.time) hop();
    return first_step.has_value();
  }

  /// A pocket that opens from a single point has no room for a witness at first. Until the bodies have moved
  /// by the leeway, the way out still frees them to within that.
  void hop() {
    if (whole_.speed() > 0) now_ = now_ + std::min(margin_, quotient(threshold_.leeway, whole_.speed(), 8));
  }

  /// In an exact fit, the way out may be no dyadic point. Then it is free only to within its error, which
  /// counts as leeway.
  void keep_place(const DepthSample& at) {
    const Dyadic& error = at.way.move.error;
    if (now_ > end_ || gave_up_ || (threshold_.leeway.is_zero() && !error.is_zero())) return;
    Dyadic until = keep_place_until(bodies_, at, now_, horizon(), threshold_.witness);
    if (until == now_) return;
    now_ = std::move(until);
    if (!error.is_zero()) doubt_ = std::max(doubt_, {error.scaled(2).enclosure().hi});
  }

  /// Tries witnesses that lead from one way out to a later one: a line, a parabola, and each end held
  /// constant.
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
      close_in(here, std::move(halfway));
      return;
    }
    follow_curve(move_at(halfway, Dyadic(0.5) * (steps[0] + steps[1])));
    // The way out can leap from one opening to another. Then the later one must be open before that.
    if (const auto witness = constant_witness(bodies_, here, steps[0], limit))
      follow(*witness, horizon(), overlap);
    if (const auto witness = constant_witness(bodies_, there, steps[1], limit))
      follow(*witness, horizon(), overlap);
  }

  /// Narrows a span with a shallow start and a deep end to a bracket, and gives the bracket's start. It takes
  /// secant steps, in the Illinois variant, and bisects where the depth leaps. Their times need no proof.
  DepthSample close_in(DepthSample shallow, DepthSample deep) {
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
    if (!beyond_ || deep.time < beyond_->time) {
      beyond_ = std::move(deep);
      last_shallow_ = shallow.time;
    }
    return shallow;
  }

  /// A search that stalled has proved nothing past `now_`, so it stops there, and says how deep the bodies
  /// are.
  Impact result(Outcome outcome, const Dyadic& proved) {
    Impact impact;
    impact.status = outcome == Outcome::clear ? Status::miss : Status::hit;
    if (outcome != Outcome::clear) {
      const Dyadic last = outcome == Outcome::crossed ? beyond_->time : now_;
      if (last > end_ && now_ < end_)
        doubt_ = std::max(doubt_, {((last - now_) * whole_.speed()).enclosure().hi});
      const DepthSample shown =
          outcome == Outcome::crossed && is_continuous(*beyond_) ? *beyond_ : sample(now_);
      if (outcome == Outcome::stalled) {
        const Dyadic shortfall = std::max(threshold_.deep - shown.way.move.least, threshold_.leeway);
        doubt_ = std::max(doubt_, {shortfall.enclosure().hi});
      }
      describe_sinking(bodies_, shown, {proved.enclosure().lo, last.enclosure().hi}, bits(), impact);
      impact.t = {in_window(proved).lo, in_window(last).hi};
    }
    impact.depth_bound = doubt_;
    return impact;
  }

  /// Where a pocket closes, the depth leaps, and the way out after that says nothing of what was hit.
  [[nodiscard]] bool is_continuous(const DepthSample& deep) const {
    return deep.way.kind == MinimumTranslation::Kind::shortest &&
           deep.way.move.least - threshold_.deep <= ((deep.time - now_) * whole_.speed()).scaled(16);
  }

  [[nodiscard]] Interval in_window(const Dyadic& u) const {
    return (bodies_.local_time().origin() + std::min(u, end_).scaled(bodies_.local_time().scale()))
        .enclosure();
  }

  QueryContext& context_;
  BodyPair& bodies_;
  Dyadic start_;
  Dyadic end_;
  Dyadic now_;  ///< The threshold is not passed up to this local time.
  Interval window_;
  MotionBounds whole_;
  DepthThreshold threshold_;
  Dyadic margin_;  ///< How far the search looks past the end.
  Dyadic step_;
  std::optional<DepthSample> beyond_;  ///< The earliest time that is known to be too deep,
  Dyadic last_shallow_;                ///< and a time just before it that is not.
  std::optional<double> doubt_;        ///< Becomes the result's `depth_bound`.
  int idleness_ = 0;
  /// Find where a witness fails to the full precision, and not just to a bracket.
  bool exact_times_ = false;
  bool gave_up_ = false;  ///< A way out could not be found within its share of the work.
};

}  // namespace

Impact search_whole_depth(QueryContext& context, double clear_until, double latest) {
  return SlopSearch(context, clear_until, latest).run();
}

}  // namespace osculate::detail
