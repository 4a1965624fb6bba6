#include "io/text/decoder.hpp"

#include <osculate/limits.hpp>

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <utility>

namespace osculate::io {
namespace {

/// A converter from the UTF-16 that the stream starts with, or null for UTF-8. Even without a byte order
/// mark, UTF-16 shows itself by a zero byte, since every format starts with an ASCII character.
std::shared_ptr<void> converter_for(std::string_view start) {
  if (start.size() < 2) return nullptr;
  const bool little_endian = start.starts_with("\xFF\xFE") || (start[0] != 0 && start[1] == 0);
  const bool big_endian = start.starts_with("\xFE\xFF") || (start[0] == 0 && start[1] != 0);
  if (!little_endian && !big_endian) return nullptr;
  iconv_t converter = iconv_open("UTF-8", little_endian ? "UTF-16LE" : "UTF-16BE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw Error("this system cannot convert UTF-16");
  return {converter, iconv_close};
}

}  // namespace

std::string Decoder::decode(std::string_view bytes) {
  held_ += bytes;
  if (!started_ && held_.size() < 2 && !bytes.empty()) return {};
  if (!std::exchange(started_, true)) from_utf16_ = converter_for(held_);
  if (!from_utf16_) return std::exchange(held_, {});

  std::string text(2 * held_.size(), 0);
  char* from = held_.data();
  char* to = text.data();
  std::size_t left = held_.size();
  std::size_t room = text.size();
  while (iconv(from_utf16_.get(), &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ) {
    // Half a surrogate pair becomes a byte that UTF-8 never has, so that only its record is refused.
    *to++ = '\xFF';
    room -= 1;
    from += 2;
    left -= 2;
  }
  held_.erase(0, held_.size() - left);
  text.resize(text.size() - room);
  return text;
}

}  // namespace osculate::io
