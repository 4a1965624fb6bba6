#include "testing/fuzzer/verdict.hpp"
#include "support.hpp"

namespace osculate::test {
namespace {

/// A point that falls at unit speed, and lands at t = `height`.
std::string_view verdict(double height, std::string_view line, const fuzz::Rules& rules = {}) {
  Case drop;
  drop.query = {ground(), dot_at({.position = {0, height}, .velocity = {0, -1}})};
  drop.contact = {height < 0   ? Status::overlap
                  : height > 1 ? Status::miss
                               : Status::hit,
                  {height, State::apart, State::penetrating, Transition::entering, 1, -1}};
  return name(judge(drop, {fuzz::Reply::Kind::answered, io::read_answer(line)}, rules));
}

TEST(Verdict, SortsTheFaults) {
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.5,"other":[{}]})"), "right");
  EXPECT_EQ(verdict(0.5, R"({"t":Infinity,"status":"miss","message":5})"), "missed");
  EXPECT_EQ(verdict(-1, R"({"status":"miss"})"), "missed");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.501})"), "late");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.499})"), "early");
  EXPECT_EQ(verdict(0.5, R"({"status":"overlap"})"), "early");
  EXPECT_EQ(verdict(2, R"({"status":"hit","t":1})"), "false-hit");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.5,"order":2})"), "mislabelled");
  EXPECT_EQ(verdict(-1, R"({"status":"hit","t":0})"), "mislabelled");
  EXPECT_EQ(verdict(0.5, R"({"status":"unsupported"})"), "unsupported");
}

TEST(Verdict, ALineThatCannotBeReadIsAnError) {
  for (const char* line : {"", "{}", R"({"status":"hit"})", R"({"status":"hit","t":nan})",
                           R"({"status":"Hit"})", R"({"status":"hit","t":[1,0]})", R"({"status":"miss")"}) {
    EXPECT_EQ(verdict(0.5, line), "error") << line;
  }
}

TEST(Verdict, ABracketMustHoldTheTimeAndBeNarrow) {
  const fuzz::Rules loose{.tolerance = 0.01};
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.509})", loose), "right");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":[0.499,0.505]})", loose), "right");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":[0.501,0.505]})", loose), "late");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":[0,0.6]})", loose), "early");
}

TEST(Verdict, AMarginExcusesOnlyWhatIsWithinIt) {
  const fuzz::Rules rules{.margin = 0.01};
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.495})", rules), "right");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.485})", rules), "early");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.505})", rules), "right");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":0.515})", rules), "late");
  EXPECT_EQ(verdict(0.995, R"({"status":"miss"})", rules), "right");
  EXPECT_EQ(verdict(0.985, R"({"status":"miss"})", rules), "missed");
  EXPECT_EQ(verdict(1.005, R"({"status":"hit","t":1})", rules), "right");
  EXPECT_EQ(verdict(1.015, R"({"status":"hit","t":1})", rules), "false-hit");
  EXPECT_EQ(verdict(0.5, R"({"status":"hit","t":[0.4899999998,0.4900000003]})", rules), "right");
  EXPECT_EQ(verdict(0.005, R"({"status":"hit","t":-7})", rules), "early");
  EXPECT_EQ(verdict(0.005, R"({"status":"hit","t":[0,0.009]})", rules), "early");
  EXPECT_EQ(verdict(-0.008, R"({"status":"hit","t":0.005})", rules), "late");
}

TEST(Verdict, NoMarginExcusesPassingThroughAPlate) {
  for (int i = 0; i < 300; ++i) {
    const fuzz::Reply miss{fuzz::Reply::Kind::answered, io::read_answer(R"({"status":"miss"})")};
    EXPECT_EQ(name(judge(generate_case(1, i, {Family::tunnel}), miss, {.margin = 0.01})), "missed") << i;
  }
}

}  // namespace
}  // namespace osculate::test
