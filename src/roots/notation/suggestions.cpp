#include "roots/notation/suggestions.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace osculate::detail {
namespace {

/// Longer names get no suggestion.
constexpr std::size_t longest_name = 40;

constexpr const char* needs_special = "in C++, give special_functions() to parse_formula";
constexpr const char* in_degrees = "angles are in radians, so write sind(x) as sin(x*pi/180)";

/// Names from other programs, in lower case.
constexpr std::array<std::pair<std::string_view, const char*>, 18> foreign_names{{
    {"lg", "write log10 or log2"},
    {"m_pi", "write pi"},
    {"tau", "write 2*pi, or give it a value as a parameter"},
    {"productlog", "write lambertw"},
    {"mod", "write a - b*floor(a/b)"},
    {"round", "write floor(x + 1/2)"},
    {"heaviside", "write (1 + sign(x))/2"},
    {"sind", in_degrees},
    {"cosd", in_degrees},
    {"tand", in_degrees},
    {"erf", needs_special},
    {"erfc", needs_special},
    {"gamma", needs_special},
    {"j0", needs_special},
    {"j1", needs_special},
    {"jv", needs_special},
    {"lambertw", needs_special},
    {"sinc", needs_special},
}};

/// The least number of insertions, deletions and replacements that turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

std::string nearest_function_or_all(std::string_view name, const Vocabulary& vocabulary) {
  const std::string key = lower_case(name.substr(0, longest_name));
  std::size_t least = key.size() > 3 ? 3 : key.size() - 1;
  std::string nearest;
  std::string all;
  for (const FormulaFunctions* functions : vocabulary.function_tables()) {
    for (const auto& known : *functions) {
      all.append(all.empty() ? "" : ", ").append(known.first);
      const std::size_t distance = edit_distance(key, known.first);
      if (distance >= least) continue;
      least = distance;
      nearest = known.first;
    }
  }
  return nearest.empty() ? "write \"*\" after it for a product. The functions are " + all
                         : "the nearest function is " + nearest;
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// Splits a name into factors. Each is a value with any digits before it, or a function with such an
/// argument.
class NameSplitter {
 public:
  NameSplitter(const Vocabulary& vocabulary, std::string_view variable, bool is_called)
      : vocabulary_(vocabulary), variable_(variable), is_called_(is_called) {}

  std::optional<std::string> factors(std::string_view rest) {
    if (rest.empty()) return is_called_ ? std::nullopt : std::optional<std::string>("");
    if (std::exchange(has_failed_[rest.size()], true)) return std::nullopt;
    for (std::size_t length = rest.size(); length > 0; --length) {
      std::optional<std::string> first = factor(rest.substr(0, length), length == rest.size());
      if (first && is_called_ && length == rest.size()) return first;
      const std::optional<std::string> others = first ? factors(rest.substr(length)) : std::nullopt;
      if (others) return *first + (others->empty() ? "" : "*") + *others;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_multiple(std::string_view text) const {
    const std::string_view value = text.substr(leading_digits(text));
    return value == variable_ || vocabulary_.value_of(value);
  }

  [[nodiscard]] std::optional<std::string> factor(std::string_view text, bool is_last) const {
    if (is_last && is_called_)
      return vocabulary_.function_of(text) != nullptr ? std::optional(std::string(text) + "(…)")
                                                      : std::nullopt;
    if (is_multiple(text)) return std::string(text);
    for (std::size_t length = text.size() - 1; length > 0; --length) {
      const FormulaFunction* const function = vocabulary_.function_of(text.substr(0, length));
      const std::string_view argument = text.substr(length);
      if (function != nullptr && function->least_arguments == 1 &&
          (is_multiple(argument) || leading_digits(argument) == argument.size()))
        return std::string(text.substr(0, length)).append("(").append(argument).append(")");
    }
    return std::nullopt;
  }

  const Vocabulary& vocabulary_;
  std::string_view variable_;
  bool is_called_;
  std::array<bool, longest_name + 1> has_failed_{};  ///< By the length of the rest.
};

}  // namespace

std::optional<std::string> written_apart(std::string_view name, const Vocabulary& vocabulary,
                                         bool is_called) {
  if (name.size() > longest_name) return std::nullopt;
  if (!vocabulary.variable_name().empty())
    return NameSplitter(vocabulary, vocabulary.variable_name(), is_called).factors(name);
  for (std::size_t i = 0; i < name.size();) {
    const std::string_view letter = name.substr(i, static_cast<unsigned char>(name[i]) > '~' ? 2 : 1);
    i += letter.size();
    if (letter == name || leading_digits(letter) > 0) continue;
    std::optional<std::string> apart = NameSplitter(vocabulary, letter, is_called).factors(name);
    // With no function in it, a name such as "Re" is more likely one word, unless its variable is x or t.
    if (apart && (letter == "x" || letter == "t" || apart->find('(') != std::string::npos)) return apart;
  }
  return std::nullopt;
}

std::string advice_on_unknown(std::string_view name, const Vocabulary& vocabulary, bool is_called) {
  const auto* const foreign =
      std::ranges::find(foreign_names, lower_case(name), [](const auto& entry) { return entry.first; });
  if (foreign != foreign_names.end() && (is_called || foreign->second != needs_special))
    return foreign->second;
  if (is_called && name.starts_with("log") && leading_digits(name.substr(3)) + 3 == name.size())
    return "write the base second, as in log(x, 3)";
  if (const std::optional<std::string> apart = written_apart(name, vocabulary, is_called))
    return "write " + *apart + " if that is meant";
  if (is_called) return nearest_function_or_all(name, vocabulary);
  const std::string variable(vocabulary.variable_name());
  if (variable.empty()) return "this must be a constant, or a parameter with a value";
  const bool may_be_power = name.starts_with(variable) && variable.size() + 1 == name.size() &&
                            leading_digits(name.substr(variable.size())) == 1;
  return "the variable is " + quoted(variable) + ", so give " + quoted(name) + " a value as a parameter" +
         (name == "E"    ? ", or write e for Euler's number"
          : may_be_power ? ", or write " + variable + "^" + name.back()
                         : "");
}

std::optional<std::string> foreign_meaning(std::string_view name, std::size_t arguments) {
  const std::string key = lower_case(name);
  if (key == name) return std::nullopt;
  if (name == "LOG" && arguments == 1) return "LOG has base 10 in a spreadsheet: write log10 or ln";
  if (key == "log" && arguments == 2)
    return "Mathematica's Log has its base first: write log(x, base) in lower case";
  if (key == "sinc")
    return "Mathematica's Sinc is sin(x)/x: write that, or sinc in lower case for sin(pi x)/(pi x)";
  if (key == "atan2" || key == "arctan2")
    return "a spreadsheet's ATAN2 has x first: write atan2(y, x) in lower case";
  return std::nullopt;
}

}  // namespace osculate::detail
