#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace osculate::io {

/// Turns a stream of bytes into UTF-8. A stream that starts with a UTF-16 byte order mark, or has a zero in
/// just one of its first two bytes, is converted from UTF-16. Any other is passed on unchanged.
class Decoder {
 public:
  /// The text that these bytes complete. An empty chunk ends the stream.
  [[nodiscard]] std::string decode(std::string_view bytes);

 private:
  bool started_ = false;
  std::shared_ptr<void> from_utf16_;  ///< An `iconv_t`, or null for UTF-8.
  std::string held_;
};

}  // namespace osculate::io
