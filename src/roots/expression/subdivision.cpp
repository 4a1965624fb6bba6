// Splits a stretch until some derivative has one sign on each piece, and hands each piece to the cascade of
// derivatives. Where to split, and when to take more Taylor terms or more bits, affects only the cost.

#include "roots/expression/subdivision.hpp"

#include "roots/expression/dominant_term.hpp"
#include "roots/expression/piece_roots.hpp"
#include "roots/expression/taylor_form.hpp"

namespace osculate::detail {
namespace {

class Subdivision {
 public:
  Subdivision(const Stretch& stretch, RootContext& context)
      : branch_(stretch.branch), endpoints_(stretch.ends), context_(context), last_(stretch.ends[1].point) {
    table_.points.reserve(4);
    table_.signs.reserve(4);
    table_.points.push_back(stretch.ends[0].point);
    pending_.reserve(8);
  }

  std::optional<SignTable> run(Allowance allowance) {
    const std::size_t start = context_.budget.spent();
    postpone_dominant_terms();
    const auto end = [](const Endpoint& endpoint) { return PieceEnd{endpoint.point.at, &endpoint}; };
    pending_.push_back({{end(endpoints_[0]), end(endpoints_[1])}});
    while (!pending_.empty()) {
      if (context_.budget.spent() - start > allowance.work || (!allowance.may_split && pending_.size() > 1))
        return std::nullopt;
      if (context_.budget.spent() > next_dominant_term_) try_widest_piece();
      const Piece piece = std::move(pending_.back());
      pending_.pop_back();
      context_.budget.spend(8);
      if (piece.sign != 0) {
        record_sign(piece.sign);
        continue;
      }
      for (const PieceEnd& piece_end : piece.ends) piece_end.at->refine(piece.bits, context_.budget);
      at_precision(piece.bits, context_.budget, [&]<class End>(End) { examine<End>(piece); });
    }
    table_.signs.push_back(sign_);
    table_.points.push_back(std::move(last_));
    return std::move(table_);
  }

 private:
  using Kind = Endpoint::Kind;

  struct Piece {
    std::array<PieceEnd, 2> ends;
    int bits = 53;
    int depth = 0;  ///< Counts the splits, but only the last of those towards an endpoint that is not smooth.
    /// Counts the hints that more terms would help more than another split. Every third doubles the terms.
    int stalls = 0;
    bool has_tried_dominant_term = false;
    int sign = 0;  ///< The sign of its dominant term, if that has one.

    [[nodiscard]] int terms() const { return 4 << std::min(stalls / 3, 4); }
  };

  template <class End>
  static End cut_in(const Enclosure<End>& x) {
    using Number = Enclosure<End>;
    if (const std::optional<double> cut = geometric_cut(x.in_doubles())) return *cut;
    // The cut is off centre, because roots often lie on round numbers.
    End cut = (Number(x.lo, x.lo) * 0.5078125 + Number(x.hi, x.hi) * 0.4921875).lo;
    // It has few bits, so that polynomials can be evaluated there without rounding.
    if constexpr (!is_double<End>) {
      if (x.lo < x.hi) cut = to_multiple(cut, x.width().top_bit() - 20, -1);
    }
    return cut;
  }

  template <class End>
  void examine(Piece piece) {
    using Number = Enclosure<End>;
    const Number from = bracket_of<End>(*piece.ends[0].at);
    const Number to = bracket_of<End>(*piece.ends[1].at);
    const Number inner(from.hi, to.lo);
    const End cut = cut_in(inner);
    if (!(inner.lo < cut && cut < inner.hi) || inner.width() < std::max(from.width(), to.width()))
      return retry_with_more_bits(std::move(piece));

    const TaylorForm<End> form(*branch_, {from.lo, to.hi}, cut, piece.terms(), context_.budget);
    const Kind kind = std::max(piece.ends[0].kind(), piece.ends[1].kind());
    const int highest = kind == Kind::smooth ? piece.terms() : kind == Kind::continuous ? 1 : 0;
    for (int k = 0; k <= highest; ++k) {
      if (const int sign = form.sign(k); sign != 0)
        return k == 0 ? record_sign(sign) : record_roots(piece, k);
    }
    if (piece.depth == 0 && form.is_zero()) return record_zero_stretch(SignState::zero);
    if (form.is_value_lost() && handles_lost_value(piece, cut)) return;
    if (form.has_no_sign()) return retry_without_sign(std::move(piece));
    // More terms are of no use beside an endpoint where the function has no derivatives.
    if (kind == Kind::smooth && (piece.depth >= 16 || form.sign(0, false) != 0 || form.sign(1, false) != 0))
      ++piece.stalls;
    split(piece, cut);
  }

  /// Deals with a piece at whose centre rounding hides the value, unless it has 32 terms already.
  bool handles_lost_value(Piece& piece, const Dyadic& cut) {
    const bool is_new = !piece.has_tried_dominant_term;
    try_dominant_term(piece);
    if (piece.sign != 0) {
      record_sign(piece.sign);
    } else if (is_new && has_dominant_term_inside(piece)) {
      split(piece, cut);
    } else if (piece.terms() < 32) {
      retry_with_more_terms(piece);
    } else {
      return false;
    }
    return true;
  }

  void split(const Piece& piece, const Dyadic& cut) {
    const PieceEnd middle{std::make_shared<ExpressionRoot>(cut)};
    const bool is_smooth = piece.ends[0].kind() == Kind::smooth && piece.ends[1].kind() == Kind::smooth;
    const int depth = is_smooth ? piece.depth + 1 : 1;
    pending_.push_back({{middle, piece.ends[1]}, piece.bits, depth, piece.stalls});
    pending_.push_back({{piece.ends[0], middle}, piece.bits, depth, piece.stalls});
  }

  // Where large terms cancel, Taylor forms need very short pieces, but a dominant term can settle a long one.
  // It costs as much as a hundred Taylor forms in doubles. So it is tried where rounding hides the value, and
  // otherwise only after the search has gone on for a while without a root.

  void try_dominant_term(Piece& piece) {
    const auto is_plain = [](const PieceEnd& end) {
      return end.endpoint == nullptr || (end.kind() == Kind::smooth && end.endpoint->point.proved);
    };
    if (std::exchange(piece.has_tried_dominant_term, true) || !std::ranges::all_of(piece.ends, is_plain))
      return;
    piece.sign = dominant_term_on(*branch_, {piece.ends[0].at->lo(), piece.ends[1].at->hi()}, context_).sign;
  }

  void try_widest_piece() {
    const std::size_t before = context_.budget.spent();
    const auto widest = std::ranges::find(pending_, false, &Piece::has_tried_dominant_term);
    if (widest != pending_.end()) try_dominant_term(*widest);
    const bool has_helped = widest != pending_.end() && widest->sign != 0;
    next_dominant_term_ = context_.budget.spent() + (has_helped ? 0 : 4 * (context_.budget.spent() - before));
  }

  void postpone_dominant_terms() { next_dominant_term_ = context_.budget.spent() + 2000; }

  /// Whether a dominant term settles a sixteenth of the piece. If so, splitting is cheaper than more bits.
  bool has_dominant_term_inside(const Piece& piece) {
    const Dyadic& from = piece.ends[0].at->hi();
    const Dyadic step = (piece.ends[1].at->lo() - from).scaled(-4);
    return std::ranges::any_of(std::array{3.0, 12.0}, [&](double place) {
      return dominant_term_on(*branch_, {from + step * place, from + step * (place + 1)}, context_).sign != 0;
    });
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
    const auto has_sign = [&](const Endpoint& end) {
      return has_sign_near(*branch_, *end.point.at, context_);
    };
    if (piece.bits < context_.deepest_bits || piece.depth > 0 || std::ranges::any_of(endpoints_, has_sign))
      return retry_with_more_bits(std::move(piece));
    record_zero_stretch(SignState::near_zero);
  }

  /// Records that the function is `zero` on the whole stretch, or with `near_zero`, that it seems to be.
  void record_zero_stretch(SignState sign) {
    sign_ = sign;
    table_.points.back().order[1] = last_.order[0] = NAN;
  }

  void record_sign(int sign) {
    if (sign != 0) sign_ = sign_state(sign);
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
      table_.check_size();
      postpone_dominant_terms();
      table_.signs.push_back(std::exchange(sign_, SignState::near_zero));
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
  SignTable table_;
  Breakpoint last_;                        ///< The upper endpoint, which joins the table at the end.
  SignState sign_ = SignState::near_zero;  ///< The sign above the table's last point.
  std::vector<Piece> pending_;             ///< A stack, with the lowest piece on top.
  std::size_t next_dominant_term_ = 0;     ///< The work after which one is next tried.
};

}  // namespace

std::optional<SignTable> subdivide(const Stretch& stretch, RootContext& context, Allowance allowance) {
  return Subdivision(stretch, context).run(allowance);
}

bool has_sign_near(const AnalyticBranch& branch, ExpressionRoot& at, RootContext& context) {
  at.refine(53, context.budget);
  const Enclosure<double> rough = bracket_of<double>(at) + Enclosure<double>(-0x1p-1000, 0x1p-1000);
  if (branch.taylor(rough, 0, context.budget)[0].sign() != 0) return true;
  const Precision precision = refine_fully(at, context);
  const Dyadic reach = power_of_two(-1100);
  return branch.taylor(bracket_of(at) + Enclosure<Dyadic>(-reach, reach), 0, context.budget)[0].sign() != 0;
}

}  // namespace osculate::detail
