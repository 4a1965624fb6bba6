#include "command.hpp"

#include "io/json/query_json.hpp"

#include <osculate/generate.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <sstream>

namespace osculate::benchmark {

std::vector<Query> read_queries(const std::filesystem::path& file) {
  std::ostringstream text;
  if (!(text << std::ifstream(file).rdbuf())) throw Error("cannot read " + file.string());
  io::RecordSplitter splitter;
  splitter.feed(text.str());
  splitter.finish();
  std::vector<Query> queries;
  while (const std::optional<io::Record> record = splitter.next()) {
    for (const First first : {First::contact, First::penetration}) {
      const io::QueryRecord heading = io::read_query(*record, {.first = first}, queries.emplace_back());
      if (!heading.error.empty()) throw Error(heading.error);
    }
  }
  return queries;
}

double queries_a_second(const std::filesystem::path& program, std::span<const Query> queries, int copies) {
  // Files with no name, which the command inherits, leave nothing behind.
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File in(std::tmpfile(), std::fclose);
  std::string text;
  for (const Query& query : queries) text.append(to_json(query)).append("\n");
  for (int i = 0; i < copies; ++i) {
    if (!in || std::fputs(text.c_str(), in.get()) < 0 || std::fflush(in.get()) != 0)
      throw Error("cannot write the queries");
  }
  setenv("OSCULATE", program.c_str(), 1);
  std::array<double, 3> seconds{};
  for (double& took : seconds) {
    const File out(std::tmpfile(), std::fclose);
    if (!out) throw Error("cannot make a file for the results");
    const std::string command =
        fmt::format(R"("$OSCULATE" toi --json /dev/fd/{} >/dev/fd/{})", fileno(in.get()), fileno(out.get()));
    const auto start = std::chrono::steady_clock::now();
    if (std::system(command.c_str()) != 0) throw Error("the command failed");
    took = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  return static_cast<double>(queries.size()) * copies / seconds[1];
}

}  // namespace osculate::benchmark
