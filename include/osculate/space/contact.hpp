#pragma once

// The description of a touch between two bodies in space. States and transitions are those of the plane.

#include <osculate/contact.hpp>
#include <osculate/vec3.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace osculate::space {

/// The smallest feature of each body that holds the contact, the lower dimension first. `edge_edge` is two
/// edges that cross or share a segment. A flat polygon and the boundary of a half-space are faces.
enum class Features : std::uint8_t {
  vertex_vertex,
  vertex_edge,
  edge_edge,
  vertex_face,
  edge_face,
  face_face
};

/// A vertex, an edge or a face of a part's convex hull, or of its mesh.
struct Feature {
  enum class Kind : std::uint8_t { vertex, edge, face };

  std::uint32_t part = 0;
  Kind kind = Kind::vertex;
  /// Numbers in `Part::vertices`; of equal points, the first. A vertex has one, and an edge has its two ends
  /// in rising order. A face has its lowest-numbered corner and the next two, anticlockwise as seen from
  /// outside. The other entries are 0, as are all three for the boundary of a half-space.
  std::array<std::uint32_t, 3> vertices{};
  /// In a mesh, the number of a triangle that has the feature. Otherwise 0.
  std::uint32_t triangle = 0;

  friend constexpr bool operator==(const Feature&, const Feature&) = default;
};

/// One touching point, in the world.
struct Contact {
  Vec3 point;   ///< With a separation or a slop, halfway between the surfaces.
  Vec3 normal;  ///< The unit normal, from `a` to `b`.
  Feature a;
  Feature b;
};

/// A sequence of contacts. Up to four, as of a box that lands flat, need no allocation.
class Contacts {
 public:
  Contacts() noexcept : none_() {}
  explicit Contacts(std::span<const Contact> all) : none_() { assign(all); }

  /// Replaces the contacts. @pre `all` is not a view of these.
  void assign(std::span<const Contact> all) {
    many_.clear();
    count_ = 0;
    if (all.size() > most_inline) return many_.assign(all.begin(), all.end());
    for (const Contact& contact : all) std::construct_at(&few_[count_++], contact);
  }

  [[nodiscard]] std::size_t size() const noexcept { return count_ > 0 ? count_ : many_.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] const Contact* begin() const noexcept { return count_ > 0 ? &few_[0] : many_.data(); }
  [[nodiscard]] const Contact* end() const noexcept { return begin() + size(); }
  [[nodiscard]] const Contact& operator[](std::size_t i) const noexcept { return begin()[i]; }

 private:
  static constexpr std::size_t most_inline = 4;

  std::size_t count_ = 0;  ///< The number of contacts in the union.
  std::vector<Contact> many_;
  // Only the entries in use are written, since clearing the others would be a large share of a query's time.
  union {
    bool none_;
    Contact few_[most_inline];  // NOLINT(modernize-avoid-c-arrays): its entries begin their lives one by one
  };
};

/// An instant at which two bodies touch: when, where, and how the gap behaves. The members mean what they
/// mean in `osculate::Touch`.
///
/// The time and the labels are proved. Points and normals are computed in doubles, for a time in `t`.
struct Touch {
  Interval t;
  Vec3 point;  ///< For a shared segment or patch, the mean of its corners.
  Vec3 normal;
  Features features = Features::vertex_face;
  State before = State::apart;
  State after = State::apart;
  Transition transition = Transition::resting;
  int order = 0;
  int sign = 0;
  std::optional<double> depth_bound;
  Contacts contacts;  ///< Every touching point, and the corners of every shared segment or patch.
};

/// The name that the file formats use, such as "vertex-face".
[[nodiscard]] std::string_view name(Features features) noexcept;

}  // namespace osculate::space
