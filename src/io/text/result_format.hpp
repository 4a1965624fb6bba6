#pragma once

#include "io/text/cast_answer.hpp"
#include "io/text/records.hpp"

#include <osculate/clearance.hpp>
#include <osculate/find_extrema.hpp>
#include <osculate/linear.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace osculate::io {

/// The shapes that a result is about.
template <class In>
struct ShapePair {
  const typename In::Shape& a;
  const typename In::Shape& b;
};

/// The number of a triangle that has the feature, if its part of the shape is a mesh.
[[nodiscard]] inline std::optional<std::uint32_t> triangle_of(const space::Feature& feature,
                                                              const space::Shape& shape) {
  return shape.parts()[feature.part].triangles.empty() ? std::nullopt : std::optional(feature.triangle);
}

/// The part of a `Format` for rigid bodies. `In` is `Plane` or `Space`.
template <class In>
struct RigidFormat {
  std::string_view impact_header;
  std::string_view timeline_header;
  std::string_view clearance_header;
  /// `body` is set for a query whose `b` is a list. @pre The impact is no error.
  void (*impact)(std::string& out, std::string_view id, const typename In::Impact& impact,
                 std::optional<std::size_t> body, ShapePair<In> shapes);
  void (*timeline)(std::string& out, std::string_view id, const typename In::Timeline& timeline,
                   ShapePair<In> shapes);
  /// @pre The result is no error.
  void (*clearance)(std::string& out, std::string_view id,
                    const ClosestApproach<typename In::Vector>& closest);
  /// Each has the header of an impact. @pre No result is an error.
  void (*cast)(std::string& out, std::string_view id, const CastAnswer<In>& answer);
  void (*slide)(std::string& out, std::string_view id, const BasicMoveResult<In>& result,
                const NamedScene<In>& scene);
};

/// An output format for results. Each function appends whole lines to `out`, and `id` is JSON.
struct Format {
  [[nodiscard]] const RigidFormat<Plane>& rigid(Plane /*in*/) const { return in_plane; }
  [[nodiscard]] const RigidFormat<Space>& rigid(Space /*in*/) const { return in_space; }

  RigidFormat<Plane> in_plane;
  RigidFormat<Space> in_space;
  std::string_view roots_header;
  std::string_view extrema_header;
  std::string_view linear_header;
  /// @pre `is_answered` is set.
  void (*roots)(std::string& out, std::string_view id, std::string_view variable, const Roots& roots);
  /// @pre The status is `found`.
  void (*extrema)(std::string& out, std::string_view id, std::string_view variable, const Extrema& extrema);
  /// @pre The impact is no error.
  void (*linear)(std::string& out, std::string_view id, const linear::Impact<Vec3>& impact);
  void (*error)(std::string& out, const RecordInfo& record);
};

/// JSON Lines, with numbers that read back to the same doubles.
extern const Format json_format;
/// Columns for people. Times and depths are written in full; points and normals to six digits.
extern const Format table_format;

}  // namespace osculate::io
