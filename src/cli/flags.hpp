#pragma once

// Kinds of flag that CLI11 lacks, or reads too loosely.

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <cstdlib>
#include <map>

namespace osculate::cli {

template <class Target, class Value = Target>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target,
                        std::map<std::string, Value> choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  return command
      .add_option_function<std::string>(
          flag, [&target, choices](const std::string& word) { target = choices.at(word); }, help)
      ->check(CLI::IsMember(words));
}

/// Parses a number strictly. CLI11 converts through long double, so it can miss the nearest double. It also
/// reads 010 as 8, and -1 as a large unsigned number.
template <class Number>
Number read_number(const std::string& flag, const std::string& text, Number least, Number most) {
  Number value{};
  const char* end = nullptr;
  if constexpr (std::is_integral_v<Number>) {
    const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
    if (result.ec == std::errc()) end = result.ptr;
  } else {
    char* rest = nullptr;
    value = std::strtod(text.c_str(), &rest);
    end = rest;
  }
  if (text.empty() || end != text.data() + text.size() || !(value >= least && value <= most)) {
    throw CLI::ValidationError(flag,
                               fmt::format("expected a {}number from {} to {}, found {}",
                                           std::is_integral_v<Number> ? "whole " : "", least, most, text));
  }
  return value;
}

template <class Number, class Target>
CLI::Option* add_number(CLI::App& command, const std::string& flag, Target& target, Number least, Number most,
                        const std::string& help) {
  const auto read = [=, &target](const std::string& text) {
    target = Target(read_number(flag, text, least, most));
  };
  return command.add_option_function<std::string>(flag, read, help)
      ->type_name(std::is_integral_v<Number> ? "N" : "NUMBER");
}

}  // namespace osculate::cli
