#pragma once

// Tells whether a record that could not be read was meant for the plane or for space.

#include "io/text/records.hpp"

namespace osculate::io {

struct DimensionSurvey {
  /// Whether the first point or key that belongs to only one dimension belongs to space.
  bool is_in_space = false;
  bool is_known = false;  ///< Whether there is such a point or key.
  /// Set if the record mixes dimensions, so that neither reader can take it.
  std::optional<RecordInfo> refusal;
};

/// Looks through the record's bodies, and passes over every other fault.
[[nodiscard]] DimensionSurvey survey_dimension(const Record& record);

}  // namespace osculate::io
