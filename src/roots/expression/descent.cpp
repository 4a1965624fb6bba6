// Rolle's theorem, from a derivative with no zero down to the function. Each derivative is monotone between
// the roots of the one above it, so its own roots follow from its signs at those.

#include "roots/expression/descent.hpp"

#include "roots/expression/taylor_form.hpp"

namespace osculate::detail {
namespace {

class Descent {
 public:
  Descent(const std::shared_ptr<const Branch>& branch, const Stop& from, const Stop& to, int top,
          Effort& effort)
      : branch_(branch), ends_{from.at, to.at}, top_(top), effort_(effort) {}

  /// The ends and the roots of a derivative, from the ends and the roots of the one above it.
  std::vector<Stop> lower(std::vector<Stop> stops, int order) {
    for (Stop& stop : stops) read_signs(stop, order);
    std::vector<Stop> next{stops.front()};
    for (std::size_t i = 1; i < stops.size(); ++i) {
      const int after = stops[i].signs[0];
      if (stops[i - 1].signs[1] * after < 0) {
        Enclosure<Dyadic> bracket(extent(stops[i - 1]).hi, extent(stops[i]).lo);
        if (bracket.lo >= bracket.hi) throw Error("two clusters of roots cannot be told apart");
        next.push_back({std::make_shared<Locus>(branch_, order, after, std::move(bracket)),
                        nullptr,
                        1,
                        {-after, after}});
      }
      // At the end the others stay too, as witnesses of the signs.
      if (stops[i].zeros > 0 || i + 1 == stops.size() || order == 0) next.push_back(stops[i]);
    }
    return next;
  }

 private:
  static Enclosure<Dyadic> extent(const Stop& stop) { return stop.halo ? *stop.halo : stop.at->bracket(); }

  void read_signs(Stop& stop, int order) {
    const int deepest = effort_.deepest + 80 * top_;
    for (int bits = stop.halo ? deepest : 53;; bits = effort_.after(bits, deepest)) {
      stop.at->refine(bits, effort_.budget);
      const std::optional<int> sign =
          at_precision(bits, effort_.budget, [&]<class End>(End) { return sign_at<End>(stop, order); });
      if (sign) {
        stop.signs = {*sign, *sign};
        stop.zeros = *sign == 0 ? stop.zeros + 1 : 0;
        if (*sign != 0)
          stop.halo.reset();  // The sign holds all over it, so the next derivative is monotone there.
        return;
      }
      // Under a root sign, the noise is as many times wider.
      const int tries = stop.edge != nullptr && stop.edge->kind == Edge::Kind::steep ? 4 : 1;
      for (int wider = 1; wider <= tries && bits >= deepest; ++wider) {
        if (take_as_zero(stop, order, bits, wider)) return;
      }
    }
  }

  /// 0 for an exact zero. With a halo, the sign holds all over that.
  template <class End>
  std::optional<int> sign_at(const Stop& stop, int order) {
    if (order == 0 && stop.edge != nullptr && stop.edge->sign_in_cluster)
      return stop.edge->sign_in_cluster != 0 ? stop.edge->sign_in_cluster : std::nullopt;
    if constexpr (!is_double<End>) {
      if (stop.halo) {
        const Dyadic centre = stop.at == ends_[0] ? stop.at->bracket().hi : stop.at->bracket().lo;
        const int sign = TaylorForm<End>(*branch_, *stop.halo, centre, top_, effort_.budget).sign(order);
        return sign != 0 ? std::optional(sign) : std::nullopt;
      }
    }
    std::optional<Branch> at_edge;
    if (order == 0 && stop.edge != nullptr && !stop.edge->vanishing.empty()) {
      at_edge = *branch_;
      for (const std::uint32_t step : stop.edge->vanishing) at_edge->assume(step, Sign::zero);
    }
    const Enclosure<End> value =
        (at_edge ? *at_edge : *branch_).taylor(stop.at->bracket<End>(), order, effort_.budget)[order];
    return value.sign() != 0 || value.is_zero() ? std::optional(value.sign()) : std::nullopt;
  }

  /// Proves the signs a little to either side. For m roots that is the m-th root of a value well above the
  /// noise.
  bool take_as_zero(Stop& stop, int order, int bits, int wider) {
    const Precision precision(bits, effort_.budget);
    const Enclosure<Dyadic> piece(ends_[0]->bracket().hi, ends_[1]->bracket().lo);
    const Dyadic reach = piece.width().scaled(-3 * bits / (4 * (stop.zeros + wider)));
    Enclosure<Dyadic> halo = extent(stop) + Enclosure<Dyadic>(-reach, reach);
    std::array<int, 2> signs{};
    for (const int side : {0, 1}) {
      Dyadic& flank = side == 0 ? halo.lo : halo.hi;
      if (stop.at == ends_[side]) {
        flank = side == 0 ? stop.at->bracket().lo : stop.at->bracket().hi;
        continue;
      }
      flank = std::clamp(flank, piece.lo, piece.hi);
      signs[side] = branch_->taylor<Dyadic>({flank, flank}, order, effort_.budget)[order].sign();
      if (signs[side] == 0) return false;
    }
    stop.signs = signs;
    stop.halo = std::move(halo);
    ++stop.zeros;
    return true;
  }

  const std::shared_ptr<const Branch>& branch_;
  std::array<SharedLocus, 2> ends_;
  int top_;
  Effort& effort_;
};

}  // namespace

std::vector<Stop> descend(const std::shared_ptr<const Branch>& branch, Stop from, Stop to, int order,
                          Effort& effort) {
  Descent descent(branch, from, to, order, effort);
  std::vector<Stop> stops{std::move(from), std::move(to)};
  while (order-- > 0) stops = descent.lower(std::move(stops), order);
  return stops;
}

}  // namespace osculate::detail
