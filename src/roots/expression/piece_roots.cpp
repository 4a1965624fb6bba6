#include "roots/expression/piece_roots.hpp"

#include "roots/expression/dominant_term.hpp"
#include "roots/expression/taylor_form.hpp"

namespace osculate::detail {
namespace {

/// Reads the signs that the cascade of derivatives asks for, with ever more bits. A value that the deepest
/// precision cannot tell from zero becomes a cluster.
class SignReader {
 public:
  SignReader(const AnalyticBranch& branch, const std::array<PieceEnd, 2>& ends, int top_order,
             RootContext& context)
      : branch_(branch), ends_(ends), top_order_(top_order), context_(context) {}

  void operator()(PiecePoint& point, int order) {
    const Endpoint* endpoint = endpoint_at(point);
    const int deepest = context_.deepest_bits + 80 * top_order_;
    for (int bits = point.cluster ? deepest : 53;; bits = context_.next_bits(bits, deepest)) {
      point.at->refine(bits, context_.budget);
      const std::optional<int> sign = at_precision(
          bits, context_.budget, [&]<class End>(End) { return proved_sign<End>(point, endpoint, order); });
      if (sign) return point.set_sign(*sign);
      if (bits == 128 && order == 0 && has_sign_by_dominant_term(point, endpoint)) return;
      // Where a square root vanishes, it magnifies rounding errors, so wider clusters are tried too.
      const int tries = endpoint != nullptr && endpoint->kind == Endpoint::Kind::continuous ? 4 : 1;
      for (int extra_roots = 1; extra_roots <= tries && bits >= deepest; ++extra_roots) {
        if (take_as_zero(point, order, bits, point.multiplicity + extra_roots)) return;
      }
    }
  }

 private:
  [[nodiscard]] const Endpoint* endpoint_at(const PiecePoint& point) const {
    return point.at == ends_[0].at   ? ends_[0].endpoint
           : point.at == ends_[1].at ? ends_[1].endpoint
                                     : nullptr;
  }

  /// Sets the sign at an end of the piece where terms cancel, as those of tanh x - 1 do at 100,000.
  bool has_sign_by_dominant_term(PiecePoint& point, const Endpoint* endpoint) {
    const bool is_end = point.at == ends_[0].at || point.at == ends_[1].at;
    if (!is_end ||
        (endpoint != nullptr && (endpoint->kind != Endpoint::Kind::smooth || !endpoint->point.proved)))
      return false;
    const int sign = dominant_term_on(branch_, point.extent(), context_).sign;
    if (sign == 0 && (point.cluster || !cancels_at(branch_, *point.at, context_))) return false;
    point.set_sign(sign);
    return true;
  }

  /// The sign of a derivative on all of the point's extent, or 0 for an exact zero, if this precision proves
  /// it.
  template <class End>
  std::optional<int> proved_sign(const PiecePoint& point, const Endpoint* endpoint, int order) {
    if (order == 0 && endpoint != nullptr && endpoint->sign_in_cluster)
      return endpoint->sign_in_cluster != 0 ? endpoint->sign_in_cluster : std::nullopt;
    if constexpr (!is_double<End>) {
      if (point.cluster) {
        const Dyadic& centre = point.at == ends_[0].at ? point.at->hi() : point.at->lo();
        const int sign =
            TaylorForm<End>(branch_, *point.cluster, centre, top_order_, context_.budget).sign(order);
        return sign != 0 ? std::optional(sign) : std::nullopt;
      }
    }
    std::optional<AnalyticBranch> at_endpoint;
    if (order == 0 && endpoint != nullptr && !endpoint->vanishing.empty())
      at_endpoint = endpoint->limit_of(branch_);
    const Enclosure<End> value = (at_endpoint ? *at_endpoint : branch_)
                                     .taylor(bracket_of<End>(*point.at), order, context_.budget)[order];
    return value.sign() != 0 || value.is_zero() ? std::optional(value.sign()) : std::nullopt;
  }

  /// Makes the point a cluster, if the signs a little to either side of it can be proved.
  ///
  /// Beside a root of multiplicity m, a function grows as the m-th power of the distance. So the cluster
  /// reaches to the m-th root of a value that is well above the rounding error.
  bool take_as_zero(PiecePoint& point, int order, int bits, int multiplicity) {
    const Precision precision(bits, context_.budget);
    const Enclosure<Dyadic> piece(ends_[0].at->hi(), ends_[1].at->lo());
    const Dyadic reach = piece.width().scaled(-3 * bits / (4 * multiplicity));
    Enclosure<Dyadic> cluster = point.extent() + Enclosure<Dyadic>(-reach, reach);
    std::array<int, 2> signs{};
    for (const int side : {0, 1}) {
      Dyadic& end = side == 0 ? cluster.lo : cluster.hi;
      if (point.at == ends_[side].at) {
        end = side == 0 ? point.at->lo() : point.at->hi();
        continue;
      }
      end = std::clamp(end, piece.lo, piece.hi);
      signs[side] = branch_.taylor<Dyadic>({end, end}, order, context_.budget)[order].sign();
      if (signs[side] == 0) return false;
    }
    point.set_cluster(std::move(cluster), signs);
    return true;
  }

  const AnalyticBranch& branch_;
  const std::array<PieceEnd, 2>& ends_;
  int top_order_;
  RootContext& context_;
};

}  // namespace

std::vector<PiecePoint> roots_of_piece(const std::shared_ptr<const AnalyticBranch>& branch,
                                       const std::array<PieceEnd, 2>& ends, int top_order,
                                       RootContext& context) {
  return derivative_cascade(branch, ends[0].at, ends[1].at, top_order,
                            SignReader(*branch, ends, top_order, context));
}

}  // namespace osculate::detail
