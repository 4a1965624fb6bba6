#pragma once

#include <osculate/space.hpp>

#include <string>
#include <string_view>

namespace osculate::io {

/// A self-contained HTML page that shows a query in space, which can be turned and played, with its contacts
/// and its gap. The title is written as text. @throws Error if the query is refused.
[[nodiscard]] std::string query_page(const space::Query& query, std::string_view title,
                                     Method method = Method::automatic);

}  // namespace osculate::io
