#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "cli/stopwatch.hpp"
#include "cli/stream.hpp"
#include "core/threads.hpp"
#include "io/json/question_json.hpp"
#include "io/svg/plot.hpp"
#include "io/text/text.hpp"

namespace osculate::cli {
namespace {

/// Fills in the text or the question's error, and a picture if there is a place for one.
void answer_question(io::Question& question, const io::Format& format, std::string& text,
                     std::string* picture) {
  if (!question.error.empty()) return;
  const Roots roots = find_roots(question.function, question.interval, question.settings);
  if (roots.status != Roots::Status::found) {
    question.error = question.line == 0 ? roots.message : question.message(roots.message);
    return;
  }
  format.roots(text, question.id, roots);
  if (picture != nullptr) *picture = io::plot(question.function, question.interval, roots, question.text);
}

int answer_flags(const Options& options, const RootSettings& settings, std::string* picture) {
  io::Question question;
  question.id = std::to_string(1);
  question.text = *options.expression;
  question.interval = options.interval;
  question.settings = settings;
  try {
    question.function = Expression::parse(question.text);
  } catch (const Error& error) {
    question.error = std::string("expression: ") + error.what();
  }
  std::string text(options.format().roots_header);
  Counted counted{.records = 1};
  {
    const Stopwatch watch(counted.solve_seconds);
    answer_question(question, options.format(), text, picture);
  }
  counted.refuse_if_bad(question, options.format(), text);
  write_out(text);
  if (options.stats) counted.summarise(options);
  return question.error.empty() ? exit_done : exit_refused;
}

int answer_file(const Options& options, const RootSettings& settings, std::string* picture) {
  Counted counted;
  const int status =
      stream(options, options.format().roots_header, 64, counted, [&](std::span<const io::Record> records) {
        std::vector<io::Question> questions;
        std::vector<std::string*> pictures;
        for (const io::Record& record : records) {
          const io::Question& question = questions.emplace_back(io::read_question(record, settings));
          pictures.push_back(
              !options.id || io::is_id(question.id, *options.id) ? std::exchange(picture, nullptr) : nullptr);
        }
        std::vector<std::string> texts(records.size());
        const Stopwatch watch(counted.solve_seconds);
        detail::for_each_index(texts.size(), [&](std::size_t i) {
          answer_question(questions[i], options.format(), texts[i], pictures[i]);
        });
        for (std::size_t i = 0; i < texts.size(); ++i)
          counted.refuse_if_bad(questions[i], options.format(), texts[i]);
        return texts;
      });
  counted.summarise(options);
  return status;
}

}  // namespace

int run_roots(const Options& options) {
  if (options.plot == "-") throw Error("--plot needs a file, since the roots go to standard output");
  if (options.plot) check_output(options.file, *options.plot);
  const RootSettings settings{options.defaults.tolerance, options.defaults.max_precision};
  std::string picture;
  const int status =
      (options.expression ? answer_flags : answer_file)(options, settings, options.plot ? &picture : nullptr);
  if (!options.plot) return status;
  if (picture.empty()) throw Error("nothing was drawn: the record is missing, or was refused");
  write_file(*options.plot, picture);
  return status;
}

}  // namespace osculate::cli
