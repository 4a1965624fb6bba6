#pragma once

#include <osculate/space.hpp>

#include <string>
#include <string_view>

namespace osculate::io {

/// A self-contained HTML page that shows a query in space, which can be turned and played, with its contacts
/// and its gap. `id` is JSON, and is shown as text. @throws Error if the query is refused.
[[nodiscard]] std::string query_page(const space::Query& query, std::string_view id,
                                     Method method = Method::automatic);

}  // namespace osculate::io
