#pragma once

// Owning wrappers for Arb's numbers, and conversions to and from the library's own.

#include "numeric/enclosure.hpp"

// FLINT 3 took Arb in, and moved its headers.
#if __has_include(<flint/arb.h>)
#include <flint/arb.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_poly.h>
#else
#include <arb.h>
#include <arb_hypgeom.h>
#include <arb_poly.h>
#endif

#include <vector>

namespace osculate::detail {

/// A real number as a midpoint and a radius. Arb's functions take it as they take an `arb_t`.
class ArbBall {
 public:
  ArbBall() { arb_init(&ball_); }
  /// Exact. @pre `x` is finite.
  explicit ArbBall(const Dyadic& x);
  ArbBall(const ArbBall& other) : ArbBall() { arb_set(&ball_, other); }
  ArbBall(ArbBall&& other) noexcept : ArbBall() { arb_swap(&ball_, other); }
  ArbBall& operator=(const ArbBall& other) {
    if (this != &other) arb_set(&ball_, other);
    return *this;
  }
  ArbBall& operator=(ArbBall&& other) noexcept {
    arb_swap(&ball_, other);
    return *this;
  }
  ~ArbBall() { arb_clear(&ball_); }

  operator arb_ptr() { return &ball_; }           // NOLINT(google-explicit-constructor)
  operator arb_srcptr() const { return &ball_; }  // NOLINT(google-explicit-constructor)

  /// An interval with ends of about that many bits that contains the ball.
  [[nodiscard]] Enclosure<Dyadic> enclosure(int bits) const;

 private:
  arb_struct ball_{};
};

/// The first Taylor coefficients of a function.
using ArbSeries = std::vector<ArbBall>;

/// One of Arb's functions of a power series, with its arguments: the result, the operand, the number of terms
/// and the precision.
using SeriesFunction = void (*)(arb_poly_t, const arb_poly_t, slong, slong);

/// The first `count` Taylor coefficients of `f` at `x`.
[[nodiscard]] ArbSeries series_at(SeriesFunction f, const ArbBall& x, int count, int bits);

/// The series of a derivative, which is shorter by that many terms.
[[nodiscard]] ArbSeries differentiated(ArbSeries series, int derivatives, int bits);

/// Makes this thread free Arb's cached constants when it ends.
void clean_up_arb_at_thread_exit();

}  // namespace osculate::detail
