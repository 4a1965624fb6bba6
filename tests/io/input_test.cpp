#include "cli/flags.hpp"
#include "io/formats/rational_csv.hpp"
#include "io/json/answer_json.hpp"
#include "io/json/problem_json.hpp"
#include "io/json/query_json.hpp"
#include "io/json/roots_json.hpp"
#include "io/json/scene_json.hpp"
#include "io/text/decoder.hpp"
#include "io/text/records.hpp"
#include "support.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <random>

namespace osculate::test {
namespace {

using namespace io;

std::vector<Record> split(std::string_view text, std::size_t chunk) {
  Decoder decoder;
  RecordSplitter splitter;
  std::vector<Record> records;
  for (bool more = true; more; text.remove_prefix(std::min(chunk, text.size()))) {
    more = !text.empty();
    splitter.feed(decoder.decode(text.substr(0, chunk)));
    if (!more) splitter.finish();
    while (std::optional<Record> record = splitter.next()) records.push_back(std::move(*record));
  }
  return records;
}

/// The line of each record, with "!" after a broken one. It must not matter how the bytes arrive.
std::string outline(std::string_view text) {
  const auto in_chunks = [text](std::size_t chunk) {
    std::ostringstream out;
    for (const Record& record : split(text, chunk)) out << record.line << (record.fault.empty() ? " " : "! ");
    return out.str();
  };
  for (const std::size_t chunk : {1, 2, 7}) EXPECT_EQ(in_chunks(chunk), in_chunks(1000)) << chunk;
  return in_chunks(1000);
}

QueryRecord read(const std::string& text, Query& query) {
  return read_query(split(text, 1000).at(0), {}, query);
}

/// The error for a query whose body `b` has these members.
std::string error_of(const std::string& b) {
  Query query;
  return read(R"({"a": {"vertices": [[0, 0]]}, "b": {)" + b + "}}", query).error;
}

/// Thousands of numbers as JSON allows them. Many are on or beside the midpoint of two doubles, where a
/// conversion that drops digits rounds the wrong way.
std::vector<std::string> number_spellings() {
  std::vector<std::string> spellings{"0.95000000000000000000",
                                     "1e-400",
                                     "4.9e-324",
                                     "2.2250738585072011e-308",
                                     "9007199254740993",
                                     "123456789012345678901234567890",
                                     "-0",
                                     "1E+2",
                                     "1e0000000001",
                                     "0e999",
                                     "0." + std::string(400, '0') + "1e400",
                                     "1" + std::string(400, '0') + "e-400"};
  std::mt19937_64 bits(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the cases are meant to repeat
  for (int i = 0; i < 1000; ++i) {
    const double x = std::ldexp(static_cast<double>(bits() >> 11U), -53 - i % 70 + i % 3 * 20);
    spellings.push_back(fmt::format("{:.{}f}", x, i % 45));
    spellings.push_back(fmt::format("{:.{}e}", -x, i % 45));
    // The doubles from 2^52 to 2^53 are the whole numbers.
    const std::uint64_t whole = (bits() >> 12U) | (std::uint64_t{1} << 52U);
    const std::string tail = i % 3 == 0   ? "5"
                             : i % 3 == 1 ? "5" + std::string(i % 50, '0') + "1"
                                          : "4" + std::string(i % 50, '9');
    spellings.push_back(fmt::format("{}.{}", whole, tail));
    spellings.push_back(fmt::format("0.{}{}E16", whole, tail));
  }
  return spellings;
}

Record record_with(std::string_view before, std::string_view number, std::string_view after) {
  return std::move(
      split(fmt::format("{}{}{}", before, number, after), 1000).at(0));  // A copy would lose the padding.
}

/// `reader` gives the double that it makes of a spelling.
template <class Reader>
void expect_as_strtod(Reader reader) {
  for (const std::string& text : number_spellings())
    ASSERT_EQ(reader(text), std::strtod(text.c_str(), nullptr)) << text;
}

TEST(Numbers, InQueriesScenesAndProblemsAreReadAsStrtodReadsThem) {
  expect_as_strtod([](const std::string& text) {
    Query query;
    const std::string_view bodies = R"({"a": {"vertices": [[0, 0]]}, "b": {"vertices": [[0, 0]], "angle": )";
    EXPECT_EQ(read_query(record_with(bodies, text, "}}"), {}, query).error, "");
    return query.b.motion.angle;
  });
  expect_as_strtod([](const std::string& text) {
    return read_scene(record_with(R"({"bodies": [], "duration": 1, "gravity": [0, )", text, "]}"))
        .scene.gravity.y;
  });
  expect_as_strtod([](const std::string& text) {
    return read_problem(record_with(R"({"q": [)", text, "]}")).problem.q.at(0);
  });
}

TEST(Numbers, InFormulasAndTheirIntervalsAreReadAsStrtodReadsThem) {
  expect_as_strtod([](const std::string& text) {
    const Record record = record_with(R"({"expression": "x", "interval": [0, )", text, "]}");
    return std::get<double>(read_roots_record(record, {}).ends[1].value);
  });
  expect_as_strtod([](const std::string& text) {
    const RootsRecord question =
        read_roots_record(record_with(R"({"interval": [0, 1], "expression": ")", text, "\"}"), {});
    // A formula refuses a constant that would silently become zero.
    EXPECT_EQ(question.error.empty(), text != "1e-400") << question.error;
    const Interval value = question.error.empty() ? question.function.enclose({0, 0}) : Interval{0, 0};
    EXPECT_EQ(value.lo, value.hi);
    return value.lo;
  });
}

TEST(Numbers, InAnAdaptersAnswersAreReadAsStrtodReadsThem) {
  expect_as_strtod(
      [](const std::string& text) { return read_answer(R"({"status": "hit", "t": )" + text + "}").t.lo; });
  expect_as_strtod([](const std::string& text) {
    return read_answer(R"({"status": "hit", "t": [-1e99, )" + text + "]}").t.hi;
  });
}

TEST(Numbers, InDecimalColumnsAreReadAsStrtodReadsThem) {
  expect_as_strtod([](const std::string& text) {
    RowSplitter splitter;
    for (std::size_t row = 0; row < rows_per_query; ++row) splitter.feed("7," + text + ",7\n");
    std::array<linear::Path<Vec3>, 4> vertices;
    EXPECT_EQ(read_vertices(splitter.next().value(), vertices).error, "");
    return vertices[3].end.y;
  });
}

TEST(Numbers, InFlagsAreReadAsStrtodReadsThem) {
  CLI::App command;
  double value = 0;
  cli::add_number(command, "--number", value, -limits::magnitude, limits::magnitude, "");
  expect_as_strtod([&](const std::string& text) {
    command.parse(std::vector<std::string>{"--number=" + text});
    return value;
  });
}

TEST(Numbers, ThatOverflowAreRefusedHoweverTheyAreSpelled) {
  for (const std::string text : {"1e309", "0.95000000000000000000e309", "-0.18446744073709551617e310",
                                 "1.797693134862315808e308", "1e18446744073709551617"})
    EXPECT_TRUE(contains(error_of(R"("angle": )" + text), "expected a finite number")) << text;
}

TEST(Records, ComeAsLinesObjectsOrArrays) {
  EXPECT_EQ(outline("\xEF\xBB\xBF{}\r\n\r\n  {\"a\":\"}\\\"\"}\r\n{} {}"), "1 3 4 4 ");
  EXPECT_EQ(outline("{\n  \"a\":\n{\n}\n}\n{\n}\n"), "1 6 ");
  EXPECT_EQ(outline("[\n {\n },\n {}\n]\n[{},{}]\n[]"), "2 4 6 6 ");
  EXPECT_EQ(outline(" \n"), "");
}

TEST(Records, SurviveABrokenNeighbour) {
  for (const std::string broken :
       {"{", R"({"a":)", R"({"a":[)", R"({"a":[1,)", R"({"a":"x)", R"({"a":"x\)", R"({"a":[1})", "{}}",
        R"({"a":{}},"b":{}})", "hello {}", "[1, 2]", "[INFO] ready", "42", "// note"}) {
    EXPECT_EQ(outline("{}\n" + broken + "\n{}\n{}"), "1 2! 3 4 ") << broken;
    EXPECT_EQ(outline(fmt::format("{0}\n{0}\n{{}}", broken)), "1! 2! 3 ") << broken;
  }
}

TEST(Records, SurviveABrokenNeighbourInAnArray) {
  EXPECT_EQ(outline("[\n {\n  \"a\": [\n   {\n   }\n },\n {\n }\n]"), "2! 7 ");
  EXPECT_EQ(outline("[{}, null, {}]"), "1 1! 1 ");
  for (const std::string broken :
       {R"({"id":[1})", R"({"id":{})", R"({"id":"x})", R"({"id":{}},"a":1})", R"({"id":0.1}25})", "7"}) {
    EXPECT_EQ(outline(R"([{"id":1}, )" + broken + R"(, {"id":3}, {"id":4}])"), "1 1! 1 1 ") << broken;
    EXPECT_EQ(outline("[" + broken + ",\n{\"id\":2},\n{\"id\":3}]"), "1! 2 3 ") << broken;
  }
  EXPECT_EQ(outline("{\n \"a\": {}},\n \"window\": 1\n}\n{}"), "1! 5 ");
  EXPECT_EQ(outline("[\n{},\n{}"), "2 3 1! ");
}

TEST(Records, AreRefusedPastTheNestingLimit) {
  const auto nested = [](std::size_t depth) {
    return "{\"_\":" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + "}\n{}";
  };
  EXPECT_EQ(outline(nested(most_nesting)), "1 2 ");
  EXPECT_TRUE(contains(split(nested(most_nesting + 1), 1000).at(0).fault, "limit of 64"));
}

TEST(Decoder, ReadsUtf16) {
  using namespace std::string_view_literals;
  EXPECT_EQ(split("\xFF\xFE{\0\xE9\0\x3D\xD8\x00\xDE}\0"sv, 1).at(0).text, "{é😀}");
  EXPECT_EQ(split("\xFE\xFF\0{\x20\xAC\0}"sv, 3).at(0).text, "{€}");
  EXPECT_EQ(split("{\0}\0"sv, 1).at(0).text, "{}");
}

TEST(Decoder, LosesOnlyTheRecordThatHasHalfASurrogatePair) {
  using namespace std::string_view_literals;
  const std::vector<Record> records = split("{\0\x3D\xD8}\0\n\0{\0}\0"sv, 1);
  ASSERT_EQ(records.size(), 2U);
  Query query;
  EXPECT_TRUE(contains(read_query(records[0], {}, query).error, "not valid UTF-8"));
  EXPECT_EQ(records[1].text, "{}");
}

TEST(QueryJson, ReadsEveryKey) {
  Query query;
  const QueryRecord heading =
      read(R"({"id": ["x", 12345678901234567890123], "window": [-1, 2], "separation": 3, "slop": 4,
    "tolerance": 5, "first": "penetration", "_why": {}, "expect": 1,
    "a": {"parts": [{"vertices": [[1, 2], [3, 4]], "half_plane": true, "radius": 0.1}], "position": [1, 2],
          "velocity": [3, 4], "acceleration": [5, 6], "angle": 7, "angular_velocity": 100000000000000000000000},
    "b": {"vertices": [[0, 0]], "centre": [1, 1], "from": {"angle": 1}, "to": {"position": [2, 0], "angle": 3}}})",
           query);
  EXPECT_EQ(heading.error, "");
  EXPECT_EQ(heading.id, R"(["x",12345678901234567890123])");
  const Settings& s = query.settings;
  EXPECT_TRUE(s.window == (Interval{-1, 2}) && s.separation == 3 && s.slop == 4 && s.tolerance == 5 &&
              s.first == First::penetration);
  EXPECT_TRUE(query.a.shape.parts()[0].half_plane && query.a.shape.parts()[0].radius == 0.1);
  const Motion& a = query.a.motion;
  EXPECT_TRUE(a.position.y == 2 && a.velocity.y == 4 && a.acceleration.y == 6 && a.angle == 7 &&
              a.angular_velocity == 1e23);
  const Motion& b = query.b.motion;
  EXPECT_TRUE(b.centre.x == 1 && b.velocity.x == 2 && b.angle == 1 && b.angular_velocity == 2);
}

TEST(QueryJson, NamesThePlaceAndTheCause) {
  EXPECT_TRUE(contains(error_of("\n\n\"velocty\": [0, 1]"), "line 3: b: unknown key \"velocty\""));
  EXPECT_TRUE(
      contains(error_of(R"("vertices": [[0, 0], [1, NaN]])"), "b.vertices[1][1]: expected a finite number"));
  EXPECT_TRUE(contains(error_of(R"("angle": 1e999)"), "b.angle: expected a finite number"));
  EXPECT_TRUE(contains(error_of(R"("angle": "1")"), "found a string"));
  EXPECT_TRUE(contains(error_of(R"("position": [1, 2, 3])"), "expected two numbers, found 3"));
  EXPECT_TRUE(contains(error_of(R"("angle": 1, "angle": 2)"), "given twice"));
  EXPECT_TRUE(contains(error_of(R"("angle": 1)"), "\"vertices\" is missing"));
  EXPECT_TRUE(contains(error_of(R"("parts": [], "radius": 1)"), "beside \"parts\""));
  EXPECT_TRUE(contains(error_of(R"("vertices": [[0, 0]], "to": {})"), "needs both"));
  EXPECT_TRUE(
      contains(error_of(R"("vertices": [[0, 0]], "radius": -1)"), "line 1: b: the radius is negative"));
  EXPECT_TRUE(contains(error_of("\"angle\": 1\n \"radius\": 2"), "line 2: invalid JSON"));
}

/// A record that is long enough for the readers to save memory. Its body `i` is on line `i + 2`.
std::string long_list(std::string_view body_5000, std::string_view end = "") {
  std::string text = R"({"a": {"vertices": [[0, 0]]}, "b": [)";
  for (int i = 0; i < 8000; ++i) {
    text += i == 0 ? "\n" : ",\n";
    text += i == 5000 ? std::string(body_5000)
                      : fmt::format(R"({{"vertices": [[{0}, 0], [0, 1]], "angle": {0}}})", i);
  }
  return fmt::format("{}]{}}}", text, end);
}

TEST(QueryJson, ReadsALongListAndTheRecordsAroundIt) {
  const std::string text = long_list(R"({"parts": [{"vertices": [[7, 7]]}, {"vertices": [[8, 8]]}]})");
  ASSERT_GT(text.size(), long_record_bytes);
  const std::vector<Record> records = split("{\"x\": 1}\n" + text + "\n{\"y\": 2}\n", 4096);
  ASSERT_EQ(records.size(), 3U);
  EXPECT_TRUE(records[1].text == text && records[2].text == "{\"y\": 2}" && records[2].line == 8003);
  Query query;
  const std::vector<Body> bodies = read_query(records[1], {}, query).others.value();
  ASSERT_EQ(bodies.size(), 8000U);
  EXPECT_EQ(bodies[5000].shape.parts().size(), 2U);
  EXPECT_TRUE(bodies[7999].shape.parts()[0].vertices[0].x == 7999 && bodies[7999].motion.angle == 7999);
}

TEST(QueryJson, NamesTheFirstFaultOfALongList) {
  Query query;
  const std::string_view invalid = R"({"vertices": [[0, 0]], "radius": -1})";
  for (const std::string_view end : {"", R"(, "unknown": 1)"})
    EXPECT_TRUE(contains(read(long_list(invalid, end), query).error, "line 5002: b[5000]: the radius"));
}

TEST(QueryJson, EchoesTheIdOfARefusedRecord) {
  Query query;
  EXPECT_EQ(read(R"({"oops": 1, "id": "late\u001b"})", query).id, R"("late\u001b")");
  EXPECT_EQ(read(R"({"oops": 1})", query).id, "1");
}

}  // namespace
}  // namespace osculate::test
