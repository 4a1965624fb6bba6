#include "cli/fuzzing.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "cli/progress_bar.hpp"
#include "io/svg/plot.hpp"
#include "io/text/text.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <filesystem>

namespace osculate::cli {
namespace {

using io::json_string;

double fraction(std::uint64_t done, const fuzz::CaseRange& range) {
  return static_cast<double>(done) / static_cast<double>(range.size());
}

/// Saves a finding as a query and a picture, and returns the path of the query.
std::string save(const fuzz::Finding& finding, const std::filesystem::path& folder) {
  if (std::error_code code; !std::filesystem::create_directories(folder, code) && code)
    throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), code.message()));
  const std::string id = fmt::format("{}-{}", name(finding.verdict), finding.id);
  const std::string stem = folder / id;
  const auto write = [&](const auto& simplest) {
    const std::string line = io::with_key("_reply", json_string(finding.reply), to_json(simplest));
    write_file(stem + ".json", io::with_key("id", json_string(id), line) + '\n');
    write_file(stem + ".svg", io::plot(simplest.query, id));
  };
  std::visit(write, finding.simplest);
  return stem + ".json";
}

std::string report(const fuzz::Finding& finding, const std::string& file, bool json) {
  if (json) {
    return fmt::format("{{\"fault\":\"{}\",\"case\":\"{}\",\"shrinks\":{},\"file\":{},\"reply\":{}}}\n",
                       name(finding.verdict), finding.id, finding.steps, json_string(file),
                       json_string(finding.reply));
  }
  const ExpectedImpact want =
      std::visit([](const auto& one) { return one.expected(one.query.settings.first); }, finding.simplest);
  return fmt::format("{}: {}\n  right: {}{}\n  given: {}\n", name(finding.verdict), file, name(want.status),
                     want.status == Status::hit ? fmt::format(" at {}, {}, order {}", want.touch.t + 0.0,
                                                              name(want.touch.transition), want.touch.order)
                                                : "",
                     io::shortened(finding.reply, 300));
}

/// One row of the table of counts. Without `counts`, it is the table's header.
std::string row(std::string_view family, const fuzz::Counts* counts, bool json) {
  std::string out = json ? fmt::format(R"({{"family":"{}")", family) : fmt::format("{:<13}", family);
  const auto column = [&](std::string_view key, std::uint64_t count) {
    out += json ? fmt::format(R"(,"{}":{})", key, count)
                : fmt::format(" {:>{}}", counts != nullptr ? std::to_string(count) : key,
                              std::max<std::size_t>(key.size(), 7));
  };
  const fuzz::Counts shown = counts != nullptr ? *counts : fuzz::Counts();
  column("cases", shown.cases);
  column("degenerate", shown.degenerate);
  for (std::size_t i = 0; i < shown.verdicts.size(); ++i) column(fuzz::verdict_names[i], shown.verdicts[i]);
  return out + (json ? "}\n" : "\n");
}

}  // namespace

int run_generate(const fuzz::CaseRange& range, std::optional<linear::Kind> rows) {
  ProgressBar progress;
  std::vector<std::string> lines;
  for (std::uint64_t done = 0; done < range.size(); done += lines.size()) {
    lines.resize(std::min<std::uint64_t>(1024, range.size() - done));
    tbb::parallel_for(std::size_t{0}, lines.size(), [&](std::size_t i) {
      if (rows) {
        lines[i] =
            to_csv(linear::generate_case(range.seed, range.index(done + i), {*rows, range.kind.family}));
        return;
      }
      const auto line_of = [&](const auto& generated) {
        return io::with_key("id", json_string(range.id(done + i, generated.family)), to_json(generated)) +
               '\n';
      };
      lines[i] = std::visit(line_of, range.at(done + i));
    });
    progress.clear_for_output();
    write_out(lines);
    progress.show(done + lines.size(), fraction(done + lines.size(), range));
  }
  return exit_done;
}

int run_fuzz(const FuzzOptions& options) {
  const fuzz::CaseRange& range = options.campaign.range;
  ProgressBar progress;
  const fuzz::Tally tally = run_campaign(
      options.campaign,
      [&](const fuzz::Finding& finding) {
        progress.clear_for_output();
        if (!finding.is_repeat) {
          write_out(report(finding, save(finding, options.folder), options.json));
        } else if (options.json) {
          write_out(
              fmt::format("{{\"repeat\":\"{}\",\"case\":\"{}\"}}\n", name(finding.verdict), finding.id));
        }
      },
      [&](const fuzz::Tally& so_far) { progress.show(so_far.all.cases, fraction(so_far.all.cases, range)); });

  std::string table = options.json ? "" : row("family", nullptr, false);
  for (const auto& [family, counts] : tally.by_family) table += row(name(family), &counts, options.json);
  progress.clear_for_output();
  write_out(table + row("all", &tally.all, options.json));
  if (tally.all.cases < range.size())
    fmt::print(stderr, "osculate: stopped after {} hangs\n", tally.all.of(fuzz::Verdict::hang));
  if (tally.all.cases > 0 && tally.all.of(fuzz::Verdict::unsupported) == tally.all.cases)
    throw Error("the command supports none of the cases, so nothing was tested");
  if (const std::uint64_t declined = tally.all.of(fuzz::Verdict::unsupported);
      declined > tally.all.cases / 2) {
    fmt::print(stderr,
               "osculate: the command declined {} of {} cases, so only {} were tested. To draw only what it "
               "supports, use "
               "--shapes, --no-spin, --no-acceleration and the other flags in fuzz --help\n",
               declined, tally.all.cases, tally.all.cases - declined);
  }
  return tally.all.faults() == 0 ? exit_done : exit_refused;
}

}  // namespace osculate::cli
