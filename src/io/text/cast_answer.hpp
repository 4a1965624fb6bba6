#pragma once

// What the results of `osculate cast` are written from.

#include "io/text/dimensions.hpp"

#include <osculate/scene.hpp>

namespace osculate::io {

/// A scene from a file. The index of each `BodyId` is the body's place in the file.
template <class In>
struct NamedScene {
  [[nodiscard]] typename In::Shape shape_of(std::optional<BodyId> body) const {
    return body ? scene.body(*body).shape : typename In::Shape();
  }

  osculate::detail::BasicCollisionScene<In> scene;
  std::vector<std::string> names;  ///< As JSON strings. A body without a name has an empty text.
};

template <class In>
struct CastAnswer {
  const NamedScene<In>& scene;
  const typename In::Shape& shape;  ///< Of the body that was cast.
  BasicCastResult<In> first;
  std::optional<std::vector<BasicCastResult<In>>> all{};
};

template <class In>
[[nodiscard]] Status status_of(const BasicMoveResult<In>& result) {
  return result.hits.empty() && !result.crushed ? Status::miss : Status::hit;
}

}  // namespace osculate::io
