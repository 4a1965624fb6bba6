#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace osculate::io {

/// Turns a stream of bytes into UTF-8. It is UTF-16 if it starts as that does, with a byte order
/// mark or a zero byte, and is otherwise passed on as it is.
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
