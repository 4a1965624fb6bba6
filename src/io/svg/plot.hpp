#pragma once

#include <osculate/find_roots.hpp>
#include <osculate/query.hpp>

#include <string>
#include <string_view>

namespace osculate::io {

/// A self-contained SVG picture of a query: the swept shapes above, and below them the gap with its roots.
/// The title is written as text. @throws Error if the query is refused.
[[nodiscard]] std::string plot(const Query& query, std::string_view title, Method method = Method::automatic);

/// Of a function with the roots that were found for it.
[[nodiscard]] std::string plot(const Expression& f, Interval interval, const Roots& roots,
                               std::string_view title);

}  // namespace osculate::io
