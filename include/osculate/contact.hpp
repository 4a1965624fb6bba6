#pragma once

// The description of a touch between two bodies: its time, its contact points, and the states around it.

#include <osculate/interval.hpp>
#include <osculate/vec2.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace osculate {

/// The state of two bodies at one instant. They penetrate when their interiors meet.
enum class State : std::uint8_t { apart, touching, penetrating };

/// The kinds of feature that touch. `edge_edge` means that two edges share a segment.
enum class Features : std::uint8_t { vertex_vertex, vertex_edge, edge_edge };

/// A name for the states before and after a touch.
enum class Transition : std::uint8_t {
  resting,           ///< Touching afterwards.
  glancing_outside,  ///< Apart before and after.
  glancing_inside,   ///< Penetrating before and after.
  entering,          ///< Penetrating afterwards, and not before.
  exiting,           ///< Apart afterwards, and not before.
};

/// A vertex or an edge, numbered from 0 as in `Shape::parts()`. Edge i runs from vertex i to the next.
struct Feature {
  enum class Kind : std::uint8_t { vertex, edge };

  std::uint32_t part = 0;
  Kind kind = Kind::vertex;
  std::uint32_t index = 0;

  friend constexpr bool operator==(Feature, Feature) = default;
};

/// One touching point, in the world.
struct Contact {
  Vec2 point;   ///< With a separation or a slop, halfway between the surfaces.
  Vec2 normal;  ///< The unit normal, from `a` to `b`.
  Feature a;
  Feature b;
};

/// A read-only sequence of contacts. One or two, the usual cases, need no allocation.
class Contacts {
 public:
  Contacts() noexcept : none_() {}
  explicit Contacts(const Contact& only) noexcept : one_(copy_of(only)), count_(1) {}
  Contacts(const Contact& first, const Contact& second) noexcept
      : two_{copy_of(first), copy_of(second)}, count_(2) {}
  explicit Contacts(std::vector<Contact> all) noexcept : none_(), all_(std::move(all)) {}

  [[nodiscard]] std::size_t size() const noexcept { return count_ > 0 ? count_ : all_.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] const Contact* begin() const noexcept {
    return count_ == 1 ? &one_ : count_ == 2 ? two_.data() : all_.data();
  }
  [[nodiscard]] const Contact* end() const noexcept { return begin() + size(); }
  [[nodiscard]] const Contact& operator[](std::size_t i) const noexcept { return begin()[i]; }

 private:
  // Copying member by member lets the compiler store a newly computed contact straight from registers.
  static Contact copy_of(const Contact& c) noexcept {
    return {{c.point.x, c.point.y},
            {c.normal.x, c.normal.y},
            {c.a.part, c.a.kind, c.a.index},
            {c.b.part, c.b.kind, c.b.index}};
  }

  // Only the member in use is written, since clearing the others would cost a tenth of a query.
  union {
    bool none_;
    Contact one_;
    std::array<Contact, 2> two_;
  };
  std::size_t count_ = 0;  ///< The number of contacts in the union above.
  std::vector<Contact> all_;
};

/// An instant at which two bodies touch: when, where, and how the gap behaves.
///
/// The time and the labels are proved. Points and normals are computed in doubles, for a time in `t`.
struct Touch {
  Interval t;   ///< Contains the true time.
  Vec2 point;   ///< The contact point of the features that close fastest. For a shared segment, its middle.
  Vec2 normal;  ///< The unit normal of the same features, from `a` to `b`.
  Features features = Features::vertex_edge;
  State before = State::apart;
  State after = State::apart;
  Transition transition = Transition::resting;
  /// At a short time h after the instant, the gap is about `sign * c * h^order`, with c > 0. Both are 0 when
  /// resting. If one body is pinched between two sides of the other, they describe the features that close,
  /// and the depth of the whole bodies may grow faster.
  int order = 0;
  int sign = 0;
  /// Set only if the highest precision could not tell a touch from a near miss or a slight penetration. The
  /// gap there is proved to be within this of zero.
  std::optional<double> depth_bound;
  Contacts contacts;  ///< Every touching point, and both ends of every shared segment.
};

/// The names that the file formats use, such as "glancing-outside".
[[nodiscard]] std::string_view name(State state) noexcept;
[[nodiscard]] std::string_view name(Features features) noexcept;
[[nodiscard]] std::string_view name(Transition transition) noexcept;

}  // namespace osculate
