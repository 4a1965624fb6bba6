#include "ccd/search/refusal.hpp"

#include <array>
#include <charconv>

namespace osculate::detail {

std::string time_as_text(double t) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), t).ptr};
}

void state_proved_time(std::string& message, double t, const Settings& settings) {
  constexpr std::string_view opening = "; the bodies are proved ";
  message.resize(std::min(message.size(), message.find(opening)));
  if (t == settings.window.lo) return;
  message += opening;
  message += settings.first == First::contact ? "apart" : "not to penetrate";
  message += " before t = " + time_as_text(t);
}

}  // namespace osculate::detail
