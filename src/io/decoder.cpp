#include "io/decoder.hpp"

#include <utility>

namespace osculate::io {
namespace {

void append_utf8(std::string& out, std::uint32_t code) {
  const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(more == 0 ? code : (0xFF80U >> more) | (code >> (6 * more)));
  for (unsigned i = more; i-- > 0;) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

}  // namespace

std::string Decoder::decode(std::string_view bytes) {
  held_ += bytes;
  if (encoding_ == Encoding::unknown) {
    if (held_.size() < 2 && !bytes.empty()) return {};
    const bool paired = held_.size() >= 2;
    encoding_ =
        held_.starts_with("\xFF\xFE") || (paired && held_[0] != 0 && held_[1] == 0) ? Encoding::little_endian
        : held_.starts_with("\xFE\xFF") || (paired && held_[0] == 0 && held_[1] != 0) ? Encoding::big_endian
                                                                                      : Encoding::utf8;
  }
  if (encoding_ == Encoding::utf8) return std::exchange(held_, {});

  const std::size_t high = encoding_ == Encoding::big_endian ? 0 : 1;
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    return static_cast<unsigned char>(held_[at + high]) * 256U +
           static_cast<unsigned char>(held_[at + 1 - high]);
  };
  std::string text;
  std::size_t at = 0;
  for (; at + 2 <= held_.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10U == 0x36) {
      if (at + 4 > held_.size()) break;
      // Half a pair comes out as invalid UTF-8, and its record is refused.
      if (unit(at + 2) >> 10U == 0x37) code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at += 2) & 0x3FFU);
    }
    append_utf8(text, code);
  }
  held_.erase(0, at);
  return text;
}

}  // namespace osculate::io
