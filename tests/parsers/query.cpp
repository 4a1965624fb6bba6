// The whole way from bytes to queries: decoding, cutting into records, JSON, and building shapes.

#include "io/json/query_json.hpp"
#include "io/text/decoder.hpp"
#include "require.hpp"

#include <osculate/generate.hpp>

namespace {

using namespace osculate;

/// Each record's error, or its query written out again.
std::vector<std::string> read_all(std::string_view bytes, std::size_t chunk) {
  io::Decoder decoder;
  io::RecordSplitter splitter;
  std::vector<std::string> results;
  for (bool ended = false; !ended; bytes.remove_prefix(std::min(chunk, bytes.size()))) {
    splitter.feed(decoder.decode(bytes.substr(0, chunk)));
    if ((ended = bytes.empty())) splitter.finish();
    while (const std::optional<io::Record> record = splitter.next()) {
      Query query;
      const io::QueryRecord heading = io::read_query(*record, {}, query);
      require(heading.error.empty() || heading.error.starts_with("line "), "an error names its line");
      results.push_back(heading.error.empty() ? to_json(query) : heading.error);
    }
  }
  return results;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::vector<std::string> results = read_all(bytes, size);
  require(results == read_all(bytes, 1 + size % 7), "it does not matter how the bytes arrive");
  for (const std::string& line : results)
    require(!line.starts_with('{') || read_all(line, line.size()) == std::vector{line}, "a query reads back");
  return 0;
}
