#pragma once

// A *witness* is a translation of body 1 that separates the bodies and is no longer than some radius. It
// proves that their depth is at most that radius. The functions that make a witness prove only its length,
// and need not make a good one, because `follow_witness` tests each exactly.

#include "ccd/rigid2d/candidates/trace_recorder.hpp"
#include "ccd/rigid2d/depth/minimum_translation.hpp"

#include <optional>

namespace osculate::detail {

/// The minimum translation at one local time.
struct DepthSample {
  Dyadic time;
  MinimumTranslation way;
};

/// How long a witness may be, and the precision of its numbers.
struct WitnessLimit {
  Dyadic radius;
  int bits = 0;
};

/// The minimum translation, stretched to the radius. It turns with the face that sets the depth. So it stays
/// a witness for exactly as long as that face alone sets the depth, and the depth is within the radius.
/// @pre The sample has a translation.
[[nodiscard]] Shift stretched_witness(const BodyPair& bodies, const DepthSample& sample,
                                      const WitnessLimit& limit);

/// A step from the minimum translation into free space, in the frame of body 0. After the step the bodies are
/// apart, and the total translation is still within the radius. Returns `nullopt` if there is no room for a
/// step.
/// @pre The sample's translation is the shortest.
[[nodiscard]] std::optional<Complex> step_into_open(const BodyPair& bodies, const DepthSample& sample,
                                                    const WitnessLimit& limit);

/// The minimum translation plus a step, held constant. Returns `nullopt` if that is too long.
[[nodiscard]] std::optional<Shift> constant_witness(const BodyPair& bodies, const DepthSample& sample,
                                                    const Complex& step, const WitnessLimit& limit);

/// Converts a vector from the frame of body 0 to that of `body`, at the local time `u`.
[[nodiscard]] Complex in_frame(int body, const BodyPair& bodies, const Dyadic& u, const Complex& vector,
                               int bits);
/// Converts a vector from the frame of body 0 to the world, at the local time `u`.
[[nodiscard]] Complex in_world(const BodyPair& bodies, const Dyadic& u, const Complex& vector, int bits);

/// The quadratic in time that passes through three translations in the world: at `from`, halfway, and at
/// `to`. Returns `nullopt` if it may be too long between those times, or if it moves far faster than the
/// bodies.
[[nodiscard]] std::optional<Shift> curved_witness(const BodyPair& bodies, const Dyadic& from,
                                                  const Dyadic& to, const std::array<Complex, 3>& moves,
                                                  const WitnessLimit& limit);

/// Suppose that the bodies do not rotate relative to each other, or that one of them is a single point or
/// circle. Then they stay free for as long as one keeps the position, relative to the other, to which the
/// minimum translation moved it. That witness needs no test. This returns a time from `from` to `to` up to
/// which it is within the radius, or `from` if it proves nothing.
[[nodiscard]] Dyadic keep_relative_position_until(const BodyPair& bodies, const DepthSample& sample,
                                                  const Dyadic& from, const Dyadic& to,
                                                  const WitnessLimit& limit);

/// How far a witness was followed.
struct WitnessProgress {
  Dyadic until;
  std::optional<double> depth_bound;  ///< Set if a touch on the way was undecidable.
};

/// A time from `from` to `to` up to which the shifted bodies are proved not to penetrate, or `from` if
/// nothing is proved. It is within 2^-bits of the last such time.
[[nodiscard]] WitnessProgress follow_witness(BodyPair& shifted, const Dyadic& from, const Dyadic& to,
                                             int bits, TraceRecorder* recorder);

}  // namespace osculate::detail
