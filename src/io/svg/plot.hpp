#pragma once

#include "io/text/records.hpp"

#include <osculate/find_roots.hpp>
#include <osculate/query.hpp>

#include <string>
#include <string_view>

namespace osculate::io {

/// A self-contained SVG picture of a query: the swept shapes above, and below them the gap with its roots.
/// The title is written as text. @throws Error if the query is refused.
[[nodiscard]] std::string plot(const Query& query, std::string_view title, Method method = Method::automatic);

/// The picture of a query that was read from a record. Its id is the title, and an error names its line.
[[nodiscard]] std::string plot(const Query& query, const RecordInfo& record, Method method);

/// A picture of a function and the roots that were found for it. The text of the formula is the title.
[[nodiscard]] std::string plot(const Expression& f, Interval interval, const Roots& roots,
                               std::string_view formula);

}  // namespace osculate::io
