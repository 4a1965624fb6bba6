#pragma once

// A *witness* is a translation of body 1 that frees the bodies and is no longer than some radius. It proves
// that their depth is at most that radius. Nothing here needs to propose a good witness: `follow_witness`
// tests each one exactly, and the functions that make one prove only its length.

#include "ccd/rigid2d/candidates/trace_recorder.hpp"
#include "ccd/rigid2d/depth/minimum_translation.hpp"

#include <optional>

namespace osculate::detail {

/// The way out at one local time.
struct DepthSample {
  Dyadic time;
  MinimumTranslation way;
};

/// How long a witness may be, and the precision of its numbers.
struct WitnessLimit {
  Dyadic radius;
  int bits = 0;
};

/// The way out, stretched to the radius. It turns with the face that it leaves, so it stays a witness for
/// exactly as long as that face alone sets the depth, and that is within the radius. @pre The way has a move.
[[nodiscard]] Shift stretched_witness(const BodyPair& bodies, const DepthSample& sample,
                                      const WitnessLimit& limit);

/// A step from the way out into the open, in the frame of body 0, after which the bodies are apart and the
/// move is still within the radius. Nothing if there is no room for one. @pre The way is the shortest.
[[nodiscard]] std::optional<Complex> step_into_open(const BodyPair& bodies, const DepthSample& sample,
                                                    const WitnessLimit& limit);

/// The way out and a step, held constant. Nothing if that is too long.
[[nodiscard]] std::optional<Shift> constant_witness(const BodyPair& bodies, const DepthSample& sample,
                                                    const Complex& step, const WitnessLimit& limit);

/// A vector in the frame of body 0 at the local time `u`, as seen from that of a body.
[[nodiscard]] Complex in_frame(int body, const BodyPair& bodies, const Dyadic& u, const Complex& vector,
                               int bits);
/// The same, as seen from the world.
[[nodiscard]] Complex in_world(const BodyPair& bodies, const Dyadic& u, const Complex& vector, int bits);

/// The quadratic in time that passes through three translations in the world: at `from`, halfway, and at
/// `to`. Nothing if it may be too long between those times, or if it is far faster than the bodies.
[[nodiscard]] std::optional<Shift> curved_witness(const BodyPair& bodies, const Dyadic& from,
                                                  const Dyadic& to, const std::array<Complex, 3>& moves,
                                                  const WitnessLimit& limit);

/// If the bodies do not turn against each other, or one of them is a single point or circle, then they stay
/// free for as long as one keeps the place beside the other to which a way out has moved it. That witness
/// needs no test. Gives a time from `from` to `to` up to which it is within the radius, unless it is `from`.
[[nodiscard]] Dyadic keep_place_until(const BodyPair& bodies, const DepthSample& sample, const Dyadic& from,
                                      const Dyadic& to, const WitnessLimit& limit);

/// How far a witness was followed.
struct Followed {
  Dyadic until;
  std::optional<double> depth_bound;  ///< Set if a touch on the way was undecidable.
};

/// A time from `from` to `to` up to which the bodies of a shifted scene do not penetrate, unless it is
/// `from`. It is within 2^-bits of the last such time.
[[nodiscard]] Followed follow_witness(BodyPair& shifted, const Dyadic& from, const Dyadic& to, int bits,
                                      TraceRecorder* recorder);

}  // namespace osculate::detail
