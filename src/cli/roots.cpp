#include "cli/roots.hpp"

#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "cli/stream.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "io/json/roots_json.hpp"
#include "io/svg/plot.hpp"
#include "io/text/text.hpp"

#include <osculate/special_functions.hpp>

#include <cmath>
#include <cstdlib>

namespace osculate::cli {
namespace {

/// Appends the answer for one record to `text` and returns nothing, or returns why there is none. `is_drawn`
/// is set for the one record that `--plot` is to show.
using FormulaAnswer =
    std::function<std::string(const io::RootsRecord& record, bool is_drawn, std::string& text)>;

/// The result of `parse`. An error becomes that of the flag.
template <class Parse>
auto value_of_flag(std::string_view flag, Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    throw UsageError(fmt::format("{}: {}", flag, error.what()));
  }
}

FormulaNames names_in(const FormulaOptions& formulas) {
  FormulaNames names{formulas.variable, {}, special_functions()};
  for (const std::string& given : formulas.parameters) {
    const std::size_t sign = given.find('=');
    if (sign == 0 || sign == std::string::npos)
      throw UsageError("--parameter: expected NAME=VALUE, found " + given);
    const std::string name = given.substr(0, given.find_last_not_of(' ', sign - 1) + 1);
    if (names.parameters.contains(name)) throw UsageError("--parameter: " + name + " is given twice");
    names.parameters[name] =
        value_of_flag("--parameter " + name, [&] { return parse_constant(given.substr(sign + 1), names); });
  }
  return names;
}

IntervalEnd end_in(std::string_view flag, const std::string& text, const FormulaNames& names) {
  return value_of_flag(flag, [&]() -> IntervalEnd {
    // A plain number may also be hexadecimal, as in the other flags.
    char* rest = nullptr;
    const double x = std::strtod(text.c_str(), &rest);
    if (text.empty() || *rest != '\0' || !std::isfinite(x)) return parse_interval_end(text, names);
    if (std::abs(x) > limits::magnitude) throw Error("the number is past the limit of 1e100");
    return x;
  });
}

void answer_record(io::RootsRecord& parsed, const FormulaAnswer& answer, bool is_drawn, std::string& text) {
  if (!parsed.error.empty()) return;
  const std::string cause = answer(parsed, is_drawn, text);
  if (!cause.empty()) parsed.error = parsed.line == 0 ? cause : parsed.message(cause);
}

/// Answers the one function that `--expression` gives.
int answer_flags(const Options& options, const FormulaOptions& formulas, std::string_view header,
                 const FormulaAnswer& answer) {
  const FormulaNames names = names_in(formulas);
  io::RootsRecord parsed;
  parsed.id = std::to_string(1);
  parsed.text = *formulas.expression;
  parsed.ends = {end_in("--from", formulas.ends[0], names), end_in("--to", formulas.ends[1], names)};
  parsed.settings = {options.defaults.tolerance, options.defaults.max_precision};
  try {
    parsed.function = parse_formula(parsed.text, names);
    parsed.variable = variable_in(parsed.text, names);
  } catch (const Error& error) {
    parsed.error = std::string("expression: ") + error.what();
  }
  std::string text(header);
  RecordCounts counts{.records = 1};
  {
    const detail::Stopwatch watch(counts.solve_seconds);
    answer_record(parsed, answer, true, text);
  }
  counts.refuse_if_bad(parsed, options.format(), text);
  write_out(text);
  if (options.stats) counts.summarise(options);
  return parsed.error.empty() ? exit_done : exit_refused;
}

int answer_file(const Options& options, const FormulaOptions& formulas, std::string_view header,
                const FormulaAnswer& answer) {
  const FormulaNames names = names_in(formulas);
  const RootSettings settings{options.defaults.tolerance, options.defaults.max_precision};
  RecordCounts counts;
  bool has_drawn = false;
  const int status = stream(options, header, 64, counts, [&](std::span<const io::Record> records) {
    std::vector<io::RootsRecord> parsed_records;
    std::optional<std::size_t> drawn;
    for (const io::Record& record : records) {
      const io::RootsRecord& parsed =
          parsed_records.emplace_back(io::read_roots_record(record, settings, names));
      if ((!options.id || io::is_id(parsed.id, *options.id)) && !std::exchange(has_drawn, true))
        drawn = parsed_records.size() - 1;
    }
    std::vector<std::string> texts(records.size());
    const detail::Stopwatch watch(counts.solve_seconds);
    detail::for_each_index(
        texts.size(), [&](std::size_t i) { answer_record(parsed_records[i], answer, drawn == i, texts[i]); });
    for (std::size_t i = 0; i < texts.size(); ++i)
      counts.refuse_if_bad(parsed_records[i], options.format(), texts[i]);
    return texts;
  });
  counts.summarise(options);
  return status;
}

}  // namespace

int run_roots(const Options& options, const FormulaOptions& formulas) {
  if (formulas.plot == "-") throw Error("--plot needs a file, since the roots go to standard output");
  if (formulas.plot) check_output(options.file, *formulas.plot);
  std::string picture;
  const auto answer = [&](const io::RootsRecord& record, bool is_drawn, std::string& text) {
    const Roots roots = find_roots(record.function, record.ends[0], record.ends[1], record.settings);
    if (!roots.is_answered) return roots.message;
    options.format().roots(text, record.id, record.variable, roots);
    if (is_drawn && formulas.plot)
      picture = io::plot(record.function, record.ends, roots, record.text, record.variable);
    return std::string();
  };
  const int status = (formulas.expression ? answer_flags : answer_file)(
      options, formulas, options.format().roots_header, answer);
  if (!formulas.plot) return status;
  if (picture.empty()) throw Error("nothing was drawn: the record is missing, or was refused");
  write_file(*formulas.plot, picture);
  return status;
}

int run_extrema(const Options& options, const FormulaOptions& formulas) {
  const auto answer = [&](const io::RootsRecord& record, bool /*is_drawn*/, std::string& text) {
    const Extrema extrema = find_extrema(record.function, record.ends[0], record.ends[1], record.settings);
    if (extrema.status == Extrema::Status::found)
      options.format().extrema(text, record.id, record.variable, extrema);
    return extrema.message;
  };
  return (formulas.expression ? answer_flags : answer_file)(options, formulas,
                                                            options.format().extrema_header, answer);
}

}  // namespace osculate::cli
