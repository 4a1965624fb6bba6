// Splits a stretch until some derivative has one sign on each piece. Where to split, and when to take more
// terms or more bits, affects only the cost.

#include "roots/expression/search.hpp"

#include "roots/expression/descent.hpp"
#include "roots/expression/taylor_form.hpp"

namespace osculate::detail {
namespace {

class Search {
 public:
  Search(const std::shared_ptr<const Branch>& branch, const std::array<Edge, 2>& edges, Effort& effort,
         Chart& chart)
      : branch_(branch), edges_(edges), effort_(effort), chart_(chart), last_(edges[1].mark) {}

  void run() {
    if (chart_.marks.empty()) chart_.marks.push_back(edges_[0].mark);
    pending_.push_back({{edges_[0].mark.at, edges_[1].mark.at}});
    while (!pending_.empty()) {
      const Part part = std::move(pending_.back());
      pending_.pop_back();
      effort_.budget.spend(8);
      for (const SharedLocus& end : part.ends) end->refine(part.bits, effort_.budget);
      at_precision(part.bits, effort_.budget, [&]<class End>(End) { examine<End>(part); });
    }
    chart_.signs.push_back(sign_);
    chart_.marks.push_back(std::move(last_));
  }

 private:
  struct Part {
    std::array<SharedLocus, 2> ends;
    int bits = 53;
    int depth = 0;
    int doubts = 0;  ///< Signs that splitting does not help. Every third doubles the terms.

    [[nodiscard]] int terms() const { return 4 << std::min(doubts / 3, 4); }
  };

  [[nodiscard]] const Edge* edge_of(const Part& part, int side) const {
    return part.ends[side] == edges_[side].mark.at ? &edges_[side] : nullptr;
  }

  [[nodiscard]] Edge::Kind kind_of(const Part& part, int side) const {
    return edge_of(part, side) != nullptr ? edges_[side].kind : Edge::Kind::smooth;
  }

  template <class End>
  void examine(Part part) {
    using Number = Enclosure<End>;
    const Number from = part.ends[0]->bracket<End>();
    const Number to = part.ends[1]->bracket<End>();
    const Number inner(from.hi, to.lo);
    // Off centre, because roots like round numbers.
    End cut = (Number(inner.lo, inner.lo) * 0.5078125 + Number(inner.hi, inner.hi) * 0.4921875).lo;
    // Short, so that polynomials are exact there.
    if constexpr (!is_double<End>) {
      if (inner.lo < inner.hi) cut = to_multiple(cut, inner.width().top_bit() - 20, -1);
    }
    if (!(inner.lo < cut && cut < inner.hi) || inner.width() < std::max(from.width(), to.width()))
      return retry_deeper(part);

    const TaylorForm<End> form(*branch_, {from.lo, to.hi}, cut, part.terms(), effort_.budget);
    const Edge::Kind kind = std::max(kind_of(part, 0), kind_of(part, 1));
    const int highest = kind == Edge::Kind::smooth ? part.terms() : kind == Edge::Kind::steep ? 1 : 0;
    for (int k = 0; k <= highest; ++k) {
      if (const int sign = form.sign(k); sign != 0) return k == 0 ? note(sign) : settle(part, k);
    }
    if (part.depth == 0 && form.is_zero()) return call_zero(Sign::zero);
    if (form.is_noisy() && part.terms() < 32) {
      part.doubts += 3;
      return pending_.push_back(part);
    }
    if (form.is_blank()) return retry_blank(part);
    if (kind != Edge::Kind::smooth && gives_up_at_edge(part)) return;
    if (++part.depth > 16 || form.sign(0, false) != 0 || form.sign(1, false) != 0) ++part.doubts;
    const auto middle = std::make_shared<Locus>(cut);
    pending_.push_back({{middle, part.ends[1]}, part.bits, part.depth, part.doubts});
    pending_.push_back({{part.ends[0], middle}, part.bits, part.depth, part.doubts});
  }

  void retry_deeper(Part part) {
    part.bits = effort_.after(part.bits, 0);
    pending_.push_back(std::move(part));
  }

  /// An analytic function that is zero to every order at a point is zero on the whole stretch.
  void retry_blank(Part part) {
    if (part.terms() < most_terms && (part.bits >= effort_.deepest || part.terms() < 32)) {
      part.doubts += 3;
      return pending_.push_back(std::move(part));
    }
    if (part.bits < effort_.deepest || part.depth > 0 || has_sign_near(0) || has_sign_near(1))
      return retry_deeper(part);
    call_zero(Sign::unknown);
  }

  void call_zero(Sign sign) {
    sign_ = sign;
    chart_.marks.back().order[1] = last_.order[0] = NAN;
  }

  /// Whether the function has one sign in some neighbourhood of an edge, so that splitting towards it will
  /// end.
  bool has_sign_near(int side) {
    if (!near_edge_[side]) {
      Locus& at = *edges_[side].mark.at;
      const Precision precision = refine_fully(at, effort_);
      const Dyadic reach = power_of_two(-1100);
      const Enclosure<Dyadic> span = at.bracket() + Enclosure<Dyadic>(-reach, reach);
      near_edge_[side] = branch_->taylor(span, 0, effort_.budget)[0].sign() != 0;
    }
    return *near_edge_[side];
  }

  /// Next to an edge where the function has no value, or is steep and zero, a few ulp are left unproved.
  bool gives_up_at_edge(const Part& part) {
    const Interval x{part.ends[0]->bounds().lo, part.ends[1]->bounds().hi};
    const double whole = edges_[1].mark.at->bounds().hi - edges_[0].mark.at->bounds().lo;
    const int side = kind_of(part, 0) != Edge::Kind::smooth ? 0 : 1;
    if (!effort_.cleared_fractions && part.depth > 8 && kind_of(part, side) == Edge::Kind::undefined &&
        !has_sign_near(side))
      throw CancellingPoles();
    if (part.depth == 0 || x.hi - x.lo > std::max(0x1p-50 * magnitude(x), 0x1p-64 * std::min(1.0, whole)) ||
        has_sign_near(side))
      return false;
    Mark& mark = side == 0 ? chart_.marks.back() : last_;
    mark.widen({part.ends[0]->bracket().lo, part.ends[1]->bracket().hi});
    mark.order[1 - side] = NAN;
    mark.proved = false;
    return true;
  }

  void note(int sign) {
    if (sign != 0) sign_ = sign > 0 ? Sign::positive : Sign::negative;
  }

  void settle(const Part& part, int order) {
    const std::vector<Stop> stops =
        descend(branch_, {part.ends[0], edge_of(part, 0)}, {part.ends[1], edge_of(part, 1)}, order, effort_);
    for (const Stop& stop : stops) {
      const bool is_first = &stop == &stops.front();
      const bool is_last = &stop == &stops.back();
      if (!is_first) note(stop.signs[0]);
      if (stop.zeros > 0) add_root(stop, !is_first, !is_last);
      if (!is_last) note(stop.signs[1]);
    }
  }

  /// A root at the end of a piece is seen from each side in turn.
  void add_root(const Stop& stop, bool from_below, bool from_above) {
    if (stop.at != last_.at && stop.at != chart_.marks.back().at) {
      if (chart_.marks.size() > limits::roots + 1)
        throw Error("there are more than " + std::to_string(limits::roots) + " roots");
      chart_.signs.push_back(std::exchange(sign_, Sign::unknown));
      chart_.marks.push_back({stop.at});
    }
    Mark& mark = stop.at == last_.at ? last_ : chart_.marks.back();
    const double order = stop.edge != nullptr && stop.edge->kind == Edge::Kind::steep ? NAN : stop.zeros;
    if (from_below) mark.order[0] = order;
    if (from_above) mark.order[1] = order;
    if (!stop.halo) return;
    mark.proved = false;
    mark.widen(*stop.halo);
  }

  const std::shared_ptr<const Branch>& branch_;
  const std::array<Edge, 2>& edges_;
  Effort& effort_;
  Chart& chart_;
  Mark last_;
  Sign sign_ = Sign::unknown;  ///< Since the chart's last mark.
  std::vector<Part> pending_;  ///< The lowest is last.
  std::array<std::optional<bool>, 2> near_edge_;
};

}  // namespace

void search(const std::shared_ptr<const Branch>& branch, const std::array<Edge, 2>& edges, Effort& effort,
            Chart& chart) {
  Search(branch, edges, effort, chart).run();
}

}  // namespace osculate::detail
