#pragma once

// The input of `osculate cast`: a scene, and the records that are cast through it.

#include "io/text/cast_answer.hpp"
#include "io/text/records.hpp"

#include <tuple>

namespace osculate::io {

/// The bodies are in one of the two scenes, and the other is empty.
struct CastScene {
  template <class In>
  [[nodiscard]] const NamedScene<In>& in() const {
    return std::get<NamedScene<In>>(scenes);
  }
  /// Whether a record is to be read as one in space. Against an empty scene, the record itself says.
  [[nodiscard]] bool is_in_space(const Record& record) const;

  std::tuple<NamedScene<Plane>, NamedScene<Space>> scenes;
};

/// @throws Error, with the line and the cause, if the scene has any fault.
[[nodiscard]] CastScene read_cast_scene(const Record& record);

template <class In>
struct ParsedCast {
  BasicCast<In> cast;
  bool wants_all = false;
  std::optional<BasicMoveSettings<In>> slide;
};

/// Reads a record whose settings start as `defaults`. If the record is refused, the result has the error.
template <class In>
[[nodiscard]] RecordInfo read_cast(const Record& record, const Settings& defaults, ParsedCast<In>& parsed);

}  // namespace osculate::io
