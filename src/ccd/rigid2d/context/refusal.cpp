#include "ccd/rigid2d/context/refusal.hpp"

#include "ccd/rigid2d/context/query_context.hpp"

#include <charconv>

namespace osculate::detail {
namespace {

/// The shortest text that reads back as `t`.
std::string as_text(double t) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), t).ptr};
}

std::string with_cause(const OverBudget& error, const QueryContext* context) {
  if (error.was_stopped) return error.what();
  return std::string(error.what()) + ", since " +
         (context == nullptr ? QueryContext::cost_of_depth : context->main_cost());
}

}  // namespace

Impact refusal(std::string_view cause, const Settings& settings) {
  Impact impact;
  impact.t = {settings.window.lo, settings.window.lo};
  impact.t_safe = settings.window.lo;
  impact.message = cause;
  return impact;
}

Impact unfinished(const OverBudget& error, const QueryContext* context, const Settings& settings,
                  double clear_until) {
  Impact impact = refusal(with_cause(error, context), settings);
  set_proved_time(impact, context == nullptr ? clear_until : std::max(clear_until, context->searched_until()),
                  settings);
  return impact;
}

void set_proved_time(Impact& refused, double t, const Settings& settings) {
  constexpr std::string_view opening = "; the bodies are proved ";
  refused.t = {t, settings.window.hi};
  refused.message.resize(std::min(refused.message.size(), refused.message.find(opening)));
  if (t == settings.window.lo) return;
  refused.message += opening;
  refused.message += settings.first == First::contact ? "apart" : "not to penetrate";
  refused.message += " before t = " + as_text(t);
}

std::string unfinished_events(const OverBudget& error, const QueryContext& context, std::size_t events) {
  const double until = context.searched_until();
  if (until == context.settings().window.lo) return with_cause(error, &context);
  return with_cause(error, &context) + "; the search was complete before t = " + as_text(until) +
         ", and had found " + std::to_string(events) + " events";
}

}  // namespace osculate::detail
