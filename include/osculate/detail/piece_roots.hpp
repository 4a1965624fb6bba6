#pragma once

// The roots of one piece of a `ChebyshevFunction`, from the eigenvalues of its colleague matrix. An
// eigenvalue, real or not, counts as a root where the series is within its error of zero, so a multiple root
// is neither lost nor split. The eigenvalues are doubles, and may be less accurate than the series. The
// search then zooms in on a cluster until it separates, or until the series is lost in its error.

#include <osculate/chebyshev.hpp>
#include <osculate/detail/series.hpp>

#include <bit>

namespace osculate::detail {

template <class Real>
struct NearRoot {
  Real x;
  int multiplicity;
  Real reach;  ///< About how far the function stays within its error of zero.
};

template <class Real>
struct LocalSeries {
  Real lo;
  Real hi;
  std::vector<Real> c;
  Real error;

  /// The same polynomial, restricted to the subinterval from `from` to `to` of [-1, 1].
  [[nodiscard]] LocalSeries part(const Real& from, const Real& to) const {
    const std::size_t n = std::bit_ceil(std::max<std::size_t>(c.size() - 1, 2));
    const std::vector<Real>& nodes = cosines<Real>(n);
    // Clenshaw's recurrence at all the nodes side by side, which compilers vectorise.
    std::vector<Real> x(n + 1);
    std::vector<Real> next(n + 1, Real(0));
    std::vector<Real> after(n + 1, Real(0));
    for (std::size_t j = 0; j <= n; ++j) x[j] = mapped(from, to, nodes[j]);
    for (std::size_t k = c.size(); k-- > 0; next.swap(after)) {
      const int factor = k > 0 ? 2 : 1;
      const Real term = c[k];
      for (std::size_t j = 0; j <= n; ++j) after[j] = factor * x[j] * next[j] + (term - after[j]);
    }
    LocalSeries result{mapped(lo, hi, from), mapped(lo, hi, to), through(std::move(next)), error};
    result.c.resize(c.size());
    return result;
  }
};

template <class Real>
class RootSeeker {
 public:
  RootSeeker(Real lo, Real hi, std::vector<NearRoot<Real>>& found)
      : lo_(std::move(lo)), hi_(std::move(hi)), found_(found) {}

  /// Appends the roots, in order. Returns false if the series is within its error of zero throughout some
  /// subinterval. When the search zooms in on a cluster, `cluster` points to it.
  bool seek(LocalSeries<Real> s, int depth = 0, const NearRoot<Real>* cluster = nullptr) {
    s.error += chop<Real>(s.c, s.error / 16);
    Real rest = 0;
    for (std::size_t k = 1; k < s.c.size(); ++k) rest += absolute(s.c[k]);
    const Real size = rest + absolute(s.c[0]);
    if (absolute(s.c[0]) > rest + s.error) return true;
    if (size <= (cluster != nullptr ? 1024 : 2) * s.error) {
      if (cluster != nullptr) add(*cluster);
      return cluster != nullptr;
    }

    std::vector<double> rounded;
    rounded.reserve(s.c.size());
    for (const Real& c : s.c) rounded.push_back(static_cast<double>(Real(c / size)));
    chop(rounded, 0x1p-53);
    // The eigenvalue iteration can fail on a symmetric series. Splitting off centre breaks the symmetry.
    const auto eigenvalues = colleague_eigenvalues(
        std::span(rounded).first(rounded.size() > 21 && depth < 12 ? 0 : rounded.size()));
    if (eigenvalues.empty()) {
      if (depth > 12) return false;
      const Real cut = Real(-1) / 128;
      const bool lower = seek(s.part(-1, cut), depth + 1);
      return seek(s.part(cut, 1), depth + 1) && lower;
    }
    s.error += 4 * std::numeric_limits<Real>::epsilon() * size;

    const Real blur = size * residual(rounded, eigenvalues) * 4;
    const bool magnifies = blur > 4 * s.error;
    bool whole = true;
    for (const NearRoot<Real>& root : clusters(s.c, eigenvalues, s.error + blur * (magnifies ? 4 : 1))) {
      const NearRoot<Real> placed{mapped(s.lo, s.hi, root.x), root.multiplicity,
                                  root.reach * (s.hi - s.lo) / 2};
      if (!magnifies || root.reach > 0.25 || (root.multiplicity == 1 && absolute(root.x) + root.reach < 1)) {
        add(placed);
      } else {
        whole = seek(s.part(std::max<Real>(-1.001, root.x - root.reach),
                            std::min<Real>(1.001, root.x + root.reach)),
                     depth, &placed) &&
                whole;
      }
    }
    return whole;
  }

 private:
  /// The largest absolute value of the series at the eigenvalues that lie near [-1, 1].
  static double residual(const std::vector<double>& c, const std::vector<std::complex<double>>& eigenvalues) {
    double most = 0x1p-51;
    for (const std::complex<double> z : eigenvalues) {
      if (std::abs(z.real()) <= 1.01 && std::abs(z.imag()) <= 0.1)
        most = std::max(most, std::abs(clenshaw<double, std::complex<double>>(c, z)));
    }
    return most;
  }

  static Real polished(const std::vector<Real>& c, const std::vector<Real>& slope, Real x) {
    Real value = clenshaw(c, x);
    for (int i = 0; i < 8 && value != 0; ++i) {
      const Real next = x - value / clenshaw(slope, x);
      if (!(absolute<Real>(next - x) < 0x1p-20)) break;
      const Real there = clenshaw(c, next);
      if (!(absolute(there) < absolute(value))) break;
      x = next;
      value = there;
    }
    return x;
  }

  static std::vector<NearRoot<Real>> clusters(const std::vector<Real>& c,
                                              const std::vector<std::complex<double>>& eigenvalues,
                                              const Real& noise) {
    const auto is_small = [&](const Real& x) { return absolute(clenshaw(c, x)) <= noise; };
    const std::vector<Real> slope = differentiated<Real>(c, 1);
    std::vector<NearRoot<Real>> result;
    for (const std::complex<double> z : eigenvalues) {
      // Eigenvalues just outside count too, so that a cluster on a cut is seen whole from each side.
      if (std::abs(z.real()) > 1.05 || std::abs(z.imag()) > 0.5) continue;
      const Real x(z.real());
      const bool is_real = z.imag() == 0 && std::abs(z.real()) < 1;
      if (!is_real &&
          !(is_small(std::clamp<Real>(x, -1, 1)) && is_small(std::clamp<Real>(x - z.imag() / 2, -1, 1)) &&
            is_small(std::clamp<Real>(x + z.imag() / 2, -1, 1)) &&
            is_small((x + std::clamp<Real>(x, -1, 1)) / 2))) {
        continue;
      }
      // The mean of a cluster is far more accurate than any one of its eigenvalues.
      if (!result.empty() && is_small((result.back().x + x) / 2)) {
        result.back().x += (x - result.back().x) / ++result.back().multiplicity;
      } else {
        result.push_back({x, 1, 0});
      }
    }
    for (NearRoot<Real>& root : result) {
      root.x = std::clamp<Real>(root.multiplicity == 1 ? polished(c, slope, root.x) : root.x, -1, 1);
      const Real steepness = absolute(clenshaw(slope, root.x));
      root.reach = root.multiplicity == 1 && steepness > noise ? Real(noise / steepness) : Real(0x1p-40);
      while (root.reach < 1 && (is_small(std::max<Real>(-1, root.x - root.reach)) &&
                                is_small(std::min<Real>(1, root.x + root.reach))))
        root.reach *= 2;
      root.reach *= 2;
    }
    return result;
  }

  /// Adds a root. A root that was found from both sides of a cut is kept once.
  void add(NearRoot<Real> root) {
    if (root.x + root.reach < lo_ || root.x - root.reach > hi_) return;
    root.x = std::clamp(root.x, lo_, hi_);
    if (found_.empty() || root.x - found_.back().x > (root.reach + found_.back().reach) / 4)
      return found_.push_back(root);
    if (root.multiplicity > found_.back().multiplicity) found_.back() = root;
  }

  Real lo_;
  Real hi_;
  std::vector<NearRoot<Real>>& found_;
};

}  // namespace osculate::detail
