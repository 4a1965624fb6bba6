// Splits a stretch until some derivative has one sign on each piece, and hands each piece to the cascade of
// derivatives. Where to split, and when to take more Taylor terms or more bits, affects only the cost.

#include "roots/expression/subdivision.hpp"

#include "roots/expression/piece_roots.hpp"
#include "roots/expression/taylor_form.hpp"

namespace osculate::detail {
namespace {

class Subdivision {
 public:
  Subdivision(const std::shared_ptr<const AnalyticBranch>& branch, const std::array<Endpoint, 2>& endpoints,
              RootContext& context, SignTable& table)
      : branch_(branch), endpoints_(endpoints), context_(context), table_(table), last_(endpoints[1].point) {}

  void run() {
    if (table_.points.empty()) table_.points.push_back(endpoints_[0].point);
    const auto end = [](const Endpoint& endpoint) { return PieceEnd{endpoint.point.at, &endpoint}; };
    pending_.push_back({{end(endpoints_[0]), end(endpoints_[1])}});
    while (!pending_.empty()) {
      const Piece piece = std::move(pending_.back());
      pending_.pop_back();
      context_.budget.spend(8);
      for (const PieceEnd& piece_end : piece.ends) piece_end.at->refine(piece.bits, context_.budget);
      at_precision(piece.bits, context_.budget, [&]<class End>(End) { examine<End>(piece); });
    }
    table_.signs.push_back(sign_);
    table_.points.push_back(std::move(last_));
  }

 private:
  using Kind = Endpoint::Kind;

  struct Piece {
    std::array<PieceEnd, 2> ends;
    int bits = 53;
    int depth = 0;
    /// Counts the hints that more terms would help more than another split. Every third doubles the terms.
    int stalls = 0;

    [[nodiscard]] int terms() const { return 4 << std::min(stalls / 3, 4); }
  };

  template <class End>
  void examine(Piece piece) {
    using Number = Enclosure<End>;
    const Number from = bracket_of<End>(*piece.ends[0].at);
    const Number to = bracket_of<End>(*piece.ends[1].at);
    const Number inner(from.hi, to.lo);
    // The cut is off centre, because roots often lie on round numbers.
    End cut = (Number(inner.lo, inner.lo) * 0.5078125 + Number(inner.hi, inner.hi) * 0.4921875).lo;
    // It has few bits, so that polynomials can be evaluated there without rounding.
    if constexpr (!is_double<End>) {
      if (inner.lo < inner.hi) cut = to_multiple(cut, inner.width().top_bit() - 20, -1);
    }
    if (!(inner.lo < cut && cut < inner.hi) || inner.width() < std::max(from.width(), to.width()))
      return retry_with_more_bits(std::move(piece));

    const TaylorForm<End> form(*branch_, {from.lo, to.hi}, cut, piece.terms(), context_.budget);
    const Kind kind = std::max(piece.ends[0].kind(), piece.ends[1].kind());
    const int highest = kind == Kind::smooth ? piece.terms() : kind == Kind::continuous ? 1 : 0;
    for (int k = 0; k <= highest; ++k) {
      if (const int sign = form.sign(k); sign != 0)
        return k == 0 ? record_sign(sign) : record_roots(piece, k);
    }
    if (piece.depth == 0 && form.is_zero()) return record_zero_stretch(Sign::zero);
    if (form.is_value_lost() && piece.terms() < 32) return retry_with_more_terms(std::move(piece));
    if (form.has_no_sign()) return retry_without_sign(std::move(piece));
    if (kind != Kind::smooth && give_up_at_endpoint(piece)) return;
    if (++piece.depth > 16 || form.sign(0, false) != 0 || form.sign(1, false) != 0) ++piece.stalls;
    const PieceEnd middle{std::make_shared<ExpressionRoot>(cut)};
    pending_.push_back({{middle, piece.ends[1]}, piece.bits, piece.depth, piece.stalls});
    pending_.push_back({{piece.ends[0], middle}, piece.bits, piece.depth, piece.stalls});
  }

  void retry_with_more_bits(Piece piece) {
    piece.bits = context_.next_bits(piece.bits, 0);
    pending_.push_back(std::move(piece));
  }

  void retry_with_more_terms(Piece piece) {
    piece.stalls += 3;
    pending_.push_back(std::move(piece));
  }

  /// Handles a piece at whose centre no Taylor term has a sign. An analytic function that is zero to every
  /// order at a point is zero on the whole stretch, so that is the verdict once terms and bits are used up.
  void retry_without_sign(Piece piece) {
    if (piece.terms() < most_terms && (piece.bits >= context_.deepest_bits || piece.terms() < 32))
      return retry_with_more_terms(std::move(piece));
    if (piece.bits < context_.deepest_bits || piece.depth > 0 || has_sign_near(0) || has_sign_near(1))
      return retry_with_more_bits(std::move(piece));
    record_zero_stretch(Sign::unknown);
  }

  /// Records that the function is `zero` on the whole stretch, or with `unknown`, that it seems to be.
  void record_zero_stretch(Sign sign) {
    sign_ = sign;
    table_.points.back().order[1] = last_.order[0] = NAN;
  }

  /// Whether the function has one sign in some neighbourhood of an endpoint. If so, splitting towards that
  /// endpoint will end.
  bool has_sign_near(int side) {
    std::optional<bool>& known = has_sign_near_[side];
    if (!known) {
      ExpressionRoot& at = *endpoints_[side].point.at;
      const Precision precision = refine_fully(at, context_);
      const Dyadic reach = power_of_two(-1100);
      const Enclosure<Dyadic> span = bracket_of(at) + Enclosure<Dyadic>(-reach, reach);
      known = branch_->taylor(span, 0, context_.budget)[0].sign() != 0;
    }
    return *known;
  }

  /// Splitting never ends beside an endpoint where the function has no value, or is zero and has no
  /// derivative. So a piece of a few ulp there is added to the endpoint's cluster. Returns whether that was
  /// done.
  bool give_up_at_endpoint(const Piece& piece) {
    const Interval x{piece.ends[0].at->bounds().lo, piece.ends[1].at->bounds().hi};
    const double whole = endpoints_[1].point.at->bounds().hi - endpoints_[0].point.at->bounds().lo;
    const int side = piece.ends[0].kind() != Kind::smooth ? 0 : 1;
    if (!context_.has_common_denominators && piece.depth > 8 && piece.ends[side].kind() == Kind::undefined &&
        !has_sign_near(side))
      throw CancellingPoles();
    if (piece.depth == 0 || x.hi - x.lo > std::max(0x1p-50 * magnitude(x), 0x1p-64 * std::min(1.0, whole)) ||
        has_sign_near(side))
      return false;
    Breakpoint& point = side == 0 ? table_.points.back() : last_;
    point.widen_cluster({piece.ends[0].at->lo(), piece.ends[1].at->hi()});
    point.order[1 - side] = NAN;
    point.proved = false;
    return true;
  }

  void record_sign(int sign) {
    if (sign != 0) sign_ = sign > 0 ? Sign::positive : Sign::negative;
  }

  /// Records the roots and the signs of a piece on which the derivative of `top_order` has no zero.
  void record_roots(const Piece& piece, int top_order) {
    const std::vector<PiecePoint> points = roots_of_piece(branch_, piece.ends, top_order, context_);
    for (const PiecePoint& point : points) {
      const bool is_first = &point == &points.front();
      const bool is_last = &point == &points.back();
      const Kind kind = is_first || is_last ? piece.ends[is_first ? 0 : 1].kind() : Kind::smooth;
      if (!is_first) record_sign(point.signs[0]);
      if (point.multiplicity > 0) record_root(point, kind, !is_first, !is_last);
      if (!is_last) record_sign(point.signs[1]);
    }
  }

  /// A root at the end of a piece is recorded twice: from below by one piece, and from above by the next.
  void record_root(const PiecePoint& root, Kind kind, bool from_below, bool from_above) {
    if (root.at != last_.at && root.at != table_.points.back().at) {
      if (table_.points.size() > limits::roots + 1)
        throw Error("there are more than " + std::to_string(limits::roots) + " roots");
      table_.signs.push_back(std::exchange(sign_, Sign::unknown));
      table_.points.push_back({root.at});
    }
    Breakpoint& point = root.at == last_.at ? last_ : table_.points.back();
    const double order = kind == Kind::continuous ? NAN : root.multiplicity;
    if (from_below) point.order[0] = order;
    if (from_above) point.order[1] = order;
    if (!root.cluster) return;
    point.proved = false;
    point.widen_cluster(*root.cluster);
  }

  const std::shared_ptr<const AnalyticBranch>& branch_;
  const std::array<Endpoint, 2>& endpoints_;
  RootContext& context_;
  SignTable& table_;
  Breakpoint last_;             ///< The upper endpoint, which joins the table at the end.
  Sign sign_ = Sign::unknown;   ///< The sign above the table's last point.
  std::vector<Piece> pending_;  ///< A stack, with the lowest piece on top.
  std::array<std::optional<bool>, 2> has_sign_near_;
};

}  // namespace

void append_stretch(const std::shared_ptr<const AnalyticBranch>& branch,
                    const std::array<Endpoint, 2>& endpoints, RootContext& context, SignTable& table) {
  Subdivision(branch, endpoints, context, table).run();
}

}  // namespace osculate::detail
