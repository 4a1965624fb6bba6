#pragma once

#include "io/text/dimensions.hpp"
#include "io/text/records.hpp"

#include <optional>
#include <variant>
#include <vector>

namespace osculate::io {

/// A query as a file gives it. `In` is `Plane` or `Space`.
template <class In>
struct ParsedQuery {
  typename In::Query query;
  /// Set if `b` is a list. The query's own `b` is then unused.
  std::optional<std::vector<typename In::Body>> others;
};

using AnyQuery = std::variant<ParsedQuery<Plane>, ParsedQuery<Space>>;

/// Reads a record of either dimension into `query`, whose settings start as `defaults`. If the record is
/// refused, the result has the error.
[[nodiscard]] RecordInfo read_any_query(const Record& record, const Settings& defaults, AnyQuery& query);

/// What a record in the plane holds besides its `Query`.
struct QueryRecord : RecordInfo {
  /// Set if `b` is a list. The query's own `b` is then unused.
  std::optional<std::vector<Body>> others;
};

/// Like `read_any_query`, for pictures and traces. It refuses a query in space.
[[nodiscard]] QueryRecord read_query(const Record& record, const Settings& defaults, Query& query);

}  // namespace osculate::io
