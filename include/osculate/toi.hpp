#pragma once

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
  miss,     ///< Proved: the window holds no such instant.
  hit,      ///< The first such instant is in `t`.
  overlap,  ///< The bodies penetrate at the window's start, containment included.
  error,    ///< The query is invalid, past a limit, or over its budget.
};

/// The last stage that a query needed. It says what the answer cost, and may change between releases.
enum class Stage : std::uint8_t { filter, spectral, precise };

/// The answer to a time-of-impact query. The fields of `Touch` describe a `hit`. An `overlap` sets `normal`
/// and `depth`. A `miss` sets `depth_bound` if it passed over a graze that has one. An `error` sets `t.lo`
/// to a time before which there is proved to be no such instant, which may be only the window's start. Other
/// fields mean nothing.
struct Impact : Touch {
  Status status = Status::error;
  Stage stage = Stage::filter;
  /// Where to move to. On a `hit`: a time, at most `t.lo`, at which the poses from `pose_at` are proved not
  /// to penetrate (with a slop: not by more than it allows), or else the window's start. On a `miss`, the
  /// window's end, where only the exact poses are proved. Otherwise the window's start.
  double t_safe = 0;
  /// How far `b` must move along `normal` to get out, rounded up: the shortest move that frees the whole
  /// bodies. docs/depth.md has the limits for huge outlines, and for bodies that no move frees.
  double depth = 0;
  /// The cause of an `error`.
  std::string message;
};

/// When two bodies first touch or first penetrate, and how. Safe to call from many threads.
[[nodiscard]] Impact time_of_impact(const Query& query, Method method = Method::automatic);

/// The earliest impact of one body with any of several.
struct FirstImpact : Impact {
  /// Which of the others the result is about. Unset on a `miss`, and on an error that is about none
  /// of them.
  std::optional<std::size_t> body;
};

/// Sweeps `a` against each of `others`, which take the place of `b`.
///
/// An error comes before an overlap, and the deepest overlap before a hit. Of hits within 4 ulp of each
/// other, the first in the list is described, and `t` contains the earliest. `t_safe` holds for all bodies.
[[nodiscard]] FirstImpact first_impact(const Body& a, std::span<const Body> others,
                                       const Settings& settings = {}, Method method = Method::automatic);

[[nodiscard]] std::string_view name(Status status) noexcept;
[[nodiscard]] std::string_view name(Stage stage) noexcept;

}  // namespace osculate
