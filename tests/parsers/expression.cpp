// The text of an expression, and a record of `osculate roots`.

#include "io/json/roots_json.hpp"
#include "require.hpp"

#include <osculate/special_functions.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osculate;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const FormulaNames names{.parameters = {{"a", 2}}, .functions = special_functions()};
  try {
    static_cast<void>(parse_interval_end(text, names));
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with("column "), "an error in an end names its column");
  }
  try {
    const Interval value = parse_formula(text, names).enclose({0.25, 2});
    require(value.lo <= value.hi, "an enclosure is in order");
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with("column "), "an error names its column");
  }

  io::RecordSplitter splitter;
  splitter.feed(text);
  splitter.finish();
  if (const std::optional<io::Record> record = splitter.next()) {
    const std::string error = io::read_roots_record(*record, {}, names).error;
    require(error.empty() || error.starts_with("line "), "an error names its line");
  }
  return 0;
}
