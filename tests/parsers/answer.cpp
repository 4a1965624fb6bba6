// A line from another engine's adapter.

#include "require.hpp"
#include "testing/fuzzer/verdict.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osculate;
  static const Case asked = generate_case(1, 0, {Family::tunnel});
  const io::Answer answer = io::read_answer({reinterpret_cast<const char*>(data), size});
  require(answer.t.lo <= answer.t.hi, "a bracket is in order");
  const fuzz::Verdict verdict =
      fuzz::judge(asked, {fuzz::Reply::Kind::answered, answer}, {.margin = 0x1p-20});
  require(verdict != fuzz::Verdict::right || answer.status == Status::hit, "only a hit is right for a hit");
  return 0;
}
