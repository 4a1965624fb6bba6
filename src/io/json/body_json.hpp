#pragma once

// The members that queries, casts and their scenes share: bodies and settings.

#include "io/json/json_fields.hpp"
#include "io/text/dimensions.hpp"

namespace osculate::io {

/// The parts of each body of a list, whose shapes are yet to be made.
template <class In>
using PendingParts = std::vector<std::optional<std::vector<typename In::Part>>>;

template <class In>
struct BodyOptions {
  /// If this is given, the body gets no shape, and its parts are appended here. A shape from files is shared
  /// already, so it is made at once, and its entry here is unset.
  PendingParts<In>* pending = nullptr;
  /// Keys that the body may have beside those in a query, and a function that is shown them.
  std::span<const std::string_view> more_keys{};
  std::function<void(Field&)> read_more{};
};

template <class In>
[[nodiscard]] typename In::Body read_body(Field& field, MeshCache* meshes,
                                          const BodyOptions<In>& options = {});

/// Does nothing if the member is no setting.
void read_settings_member(Field& member, Settings& settings);

}  // namespace osculate::io
