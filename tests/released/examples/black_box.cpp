// A function that has no formula here: Bessel's J₀, through its integral.

#include <osculate/chebyshev_function.hpp>

#include <iostream>
#include <numbers>

using namespace osculate;

namespace {

double bessel(double x) {
  const ChebyshevFunction wave([x](double angle) { return std::cos(x * std::sin(angle)); }, 0,
                               std::numbers::pi);
  return wave.integral() / std::numbers::pi;
}

}  // namespace

int main() {
  const ChebyshevFunction f(bessel, 0, 20);
  const auto [roots, resolved] = f.roots();
  for (const auto& root : roots) std::cout << root.x << " with a slope of " << f.derivative()(root.x) << '\n';
  return resolved && roots.size() == 6 && std::abs(roots[0].x - 2.404825557695773) < 1e-12 ? 0 : 1;
}
