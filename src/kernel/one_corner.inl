// What kernel/step.inl needs to work on one corner at a time.

constexpr int width = 1;

OSCULATE_PORTABLE Real load_corners(const double* from) { return load(from); }
/// The number of each corner, from 0.
OSCULATE_PORTABLE Real counting() { return 0.0; }

OSCULATE_PORTABLE Real most_of(Real x) { return x; }

/// The corner with the highest score.
struct Winner {
  OSCULATE_PORTABLE explicit Winner(Real scores) : most(scores) {}

  OSCULATE_PORTABLE Real of(Real x) const { return x; }
  /// The highest of all the `seconds`, and of the other corners' scores.
  OSCULATE_PORTABLE Real runner_up(Real /*scores*/, Real seconds) const { return seconds; }

  Real most;
};
