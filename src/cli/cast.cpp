// `osculate cast`: sweeps and slides through a scene that is indexed once.

#include "ccd/search/stats.hpp"
#include "cli/input.hpp"
#include "cli/stream.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "io/json/cast_json.hpp"

#include <fmt/format.h>

#include <variant>

namespace osculate::cli {
namespace {

/// One record, from reading to writing.
template <class In>
class CastJob {
 public:
  CastJob(const io::Record& record, const Settings& defaults, const io::CastScene& scene)
      : scene_(scene.in<In>()), info_(io::read_cast(record, defaults, parsed_)) {}

  [[nodiscard]] const io::RecordInfo& info() const { return info_; }
  [[nodiscard]] static std::string_view header(const io::Format& format) {
    return format.rigid(In()).impact_header;
  }

  void solve() {
    if (!info_.error.empty()) return;
    const auto& [body, settings, filter] = parsed_.cast;
    if (parsed_.slide) {
      slid_ = scene_.scene.move_and_slide(body, *parsed_.slide);
      if (slid_.error) info_.error = info_.message(*slid_.error);
      return;
    }
    refuse_if_failed(answer_.first = scene_.scene.cast(body, settings, filter));
    if (!parsed_.wants_all || !info_.error.empty()) return;
    answer_.all = scene_.scene.cast_all(body, settings, filter);
    if (!answer_.all->empty()) refuse_if_failed(answer_.all->front());
  }

  void write(const io::Format& format, std::string& text) const {
    if (!info_.error.empty()) return;
    parsed_.slide ? format.rigid(In()).slide(text, info_.id, slid_, scene_)
                  : format.rigid(In()).cast(text, info_.id, answer_);
  }

  void tally(BatchStats& stats) const {
    if (!info_.error.empty()) return;
    parsed_.slide ? void(++stats.filter) : detail::tally(answer_.first, stats);
  }

 private:
  void refuse_if_failed(const BasicCastResult<In>& result) {
    if (result.status != Status::error) return;
    info_.error =
        info_.message(result.body ? fmt::format("against bodies[{}]: {}", result.body->index, result.message)
                                  : result.message);
  }

  const io::NamedScene<In>& scene_;
  io::ParsedCast<In> parsed_;
  io::RecordInfo info_;
  io::CastAnswer<In> answer_{scene_, parsed_.cast.body.shape, {}};
  BasicMoveResult<In> slid_;
};

using AnyCastJob = std::optional<std::variant<CastJob<io::Plane>, CastJob<io::Space>>>;

io::CastScene load_scene(const std::string& file) {
  Input input(file);
  try {
    return io::read_cast_scene(input.only_scene());
  } catch (const Error& error) {
    throw Error(fmt::format("the scene: {}", error.what()));
  }
}

}  // namespace

int run_cast(const Options& options, const std::string& scene_file) {
  const io::CastScene scene = load_scene(scene_file);
  const io::Format& format = options.format();
  RecordCounts counts;
  BatchStats stages;
  bool is_first = true;
  const int status = stream(options, "", 256, counts, [&](std::span<const io::Record> records) {
    std::vector<AnyCastJob> jobs(records.size());
    std::vector<std::string> texts(records.size());
    detail::for_each_index(records.size(), [&](std::size_t i) {
      scene.is_in_space(records[i])
          ? jobs[i].emplace(std::in_place_index<1>, records[i], options.defaults, scene)
          : jobs[i].emplace(std::in_place_index<0>, records[i], options.defaults, scene);
    });
    if (std::exchange(is_first, false))
      texts[0] = std::visit([&](const auto& job) { return job.header(format); }, *jobs[0]);
    {
      const detail::Stopwatch watch(counts.solve_seconds);
      detail::for_each_index(jobs.size(),
                             [&](std::size_t i) { std::visit([](auto& job) { job.solve(); }, *jobs[i]); });
    }
    detail::for_each_index(jobs.size(), [&](std::size_t i) {
      std::visit([&](const auto& job) { job.write(format, texts[i]); }, *jobs[i]);
    });
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const auto count = [&](const auto& job) {
        job.tally(stages);
        counts.refuse_if_bad(job.info(), format, texts[i]);
      };
      std::visit(count, *jobs[i]);
    }
    return texts;
  });
  counts.summarise(options, &stages);
  return status;
}

}  // namespace osculate::cli
