#pragma once

// Time-of-impact queries: when two moving bodies first touch or penetrate.

#include <osculate/contact.hpp>
#include <osculate/query.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace osculate {

enum class Status : std::uint8_t {
  miss,     ///< It is proved that the window holds no impact, as `Settings::first` defines it.
  hit,      ///< The first impact is in `t`.
  overlap,  ///< The bodies penetrate at the window's start, containment included.
  error,    ///< The query is invalid, past a limit, or over its budget.
};

/// The last stage that a query needed. It says what the answer cost, and may change between releases.
enum class Stage : std::uint8_t { filter, spectral, precise };

/// The answer to a time-of-impact query. The status says which fields have a meaning:
///
/// - A `hit` sets the fields of `Touch`.
/// - An `overlap` sets `normal` and `depth`.
/// - A `miss` sets `depth_bound` if it passed over a graze that has one.
/// - An `error` sets `t.lo` to a time before which it is proved that there is no impact. That may be only the
///   window's start.
struct Impact : Touch {
  Status status = Status::error;
  Stage stage = Stage::filter;
  /// The time to move to. On a `hit`, it is a time, at most `t.lo`, at which the rounded poses from `pose_at`
  /// are proved not to penetrate, or not by more than a slop allows. If no such time was found, it is the
  /// window's start. On a `miss` it is the window's end, where only the exact poses are proved. For any other
  /// status it is the window's start.
  double t_safe = 0;
  /// The penetration depth, rounded up. Moving `b` this far along `normal` is the shortest translation that
  /// separates the whole bodies. docs/depth.md has the limits for huge outlines, and for bodies that no
  /// translation separates.
  double depth = 0;
  /// The cause of an `error`.
  std::string message;
};

/// Finds when two bodies first touch or first penetrate, and how. Safe to call from many threads.
[[nodiscard]] Impact time_of_impact(const Query& query, Method method = Method::automatic);

/// The earliest impact of one body with any of several.
struct FirstImpact : Impact {
  /// The index in `others` of the body that the result is about. It is unset on a `miss`, and on an error
  /// that concerns none of them.
  std::optional<std::size_t> body;
};

/// Sweeps `a` against each of `others`, which take the place of `b`.
///
/// An error takes priority over an overlap, and the deepest overlap over a hit. If several hits are within 4
/// ulp of each other, the first in the list is described, and `t` contains the earliest. `t_safe` holds for
/// all bodies.
[[nodiscard]] FirstImpact first_impact(const Body& a, std::span<const Body> others,
                                       const Settings& settings = {}, Method method = Method::automatic);

[[nodiscard]] std::string_view name(Status status) noexcept;
[[nodiscard]] std::string_view name(Stage stage) noexcept;

}  // namespace osculate
