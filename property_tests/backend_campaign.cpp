// Holds every back end to the same answers on many queries, in the plane and in space.
//
// Some queries are hard cases, whose right answers are known by construction. The others are variations of
// the benchmarks' traffic. On those the back ends must agree, and the spectral method, which shares no code
// with the filters, judges one in a hundred.

#include "benchmarks/program.hpp"
#include "benchmarks/space_workloads.hpp"
#include "benchmarks/workloads.hpp"

#include <osculate/generate_space.hpp>
#include <osculate/gpu.hpp>

#include <iostream>
#include <random>

namespace osculate::test::back_ends {
namespace {

constexpr std::size_t block_size = 5000;

class Campaign {
 public:
  explicit Campaign(std::uint64_t seed) : seed_(seed), random_(seed) {
    if (!gpu::why_unavailable()) backends_.push_back(Backend::cuda);
  }

  /// `draw(seed, index)` gives a case.
  template <class Draw>
  void run_hard_cases(std::string_view name, std::size_t count, Draw draw) {
    for (std::size_t first = 0; first < count; first += block_size) {
      std::vector<decltype(draw(0, 0).query)> queries;
      std::vector<ExpectedImpact> expected;
      for (std::size_t i = first; i < std::min(count, first + block_size); ++i) {
        const auto drawn = draw(seed_, i);
        queries.push_back(drawn.query);
        expected.push_back(
            drawn.expected(queries.back().settings.first = i % 2 == 0 ? First::contact : First::penetration));
      }
      run_block(queries, [&](std::size_t i, const auto& got) { return is_expected(got, expected[i]); });
    }
    report(name);
  }

  /// `pool` has the queries that are varied.
  template <class AnyQuery>
  void run_traffic(std::string_view name, std::size_t count, const std::vector<AnyQuery>& pool) {
    for (std::size_t first = 0; first < count; first += block_size) {
      std::vector<AnyQuery> queries(std::min(count - first, block_size));
      for (AnyQuery& query : queries) query = varied(pool[random_() % pool.size()]);
      std::vector<decltype(time_of_impact(queries[0]))> judged;
      for (std::size_t i = 0; i < queries.size(); i += 100)
        judged.push_back(time_of_impact(queries[i], Method::spectral));
      run_block(queries,
                [&](std::size_t i, const auto& got) { return i % 100 != 0 || agree(got, judged[i / 100]); });
    }
    report(name);
  }

  [[nodiscard]] bool is_clean() const { return is_clean_; }

 private:
  template <class AnyImpact>
  static bool is_expected(const AnyImpact& got, const ExpectedImpact& want) {
    const auto labels = [](const auto& touch) {
      return std::tie(touch.before, touch.after, touch.transition, touch.order, touch.sign);
    };
    return got.status == want.status &&
           (got.status != Status::hit ||
            (got.t.lo <= want.touch.t && want.touch.t <= got.t.hi && labels(got) == labels(want.touch)));
  }

  template <class AnyImpact>
  static bool agree(const AnyImpact& x, const AnyImpact& y) {
    const auto labels = [](const AnyImpact& i) {
      return std::tie(i.status, i.features, i.before, i.after, i.order);
    };
    return labels(x) == labels(y) && x.t.lo <= y.t.hi && y.t.lo <= x.t.hi &&
           (x.status != Status::hit || x.t_safe <= y.t.hi) && std::abs(x.depth - y.depth) <= 1e-6 * y.depth;
  }

  /// Other speeds, spins and windows. Bodies that start in exact touch, or that stay parallel, still do.
  template <class AnyQuery>
  AnyQuery varied(AnyQuery query) {
    const auto factor = [&] { return 0.25 + 1.75 * static_cast<double>(random_() >> 11U) * 0x1p-53; };
    const double speed = factor();
    const double spin = factor();
    for (auto* motion : {&query.a.motion, &query.b.motion}) {
      motion->velocity = speed * motion->velocity;
      motion->angular_velocity = spin * motion->angular_velocity;
    }
    query.settings.window.hi *= factor();
    if (random_() % 2 == 0) std::swap(query.a, query.b);
    return query;
  }

  template <class AnyQuery, class Judge>
  void run_block(const std::vector<AnyQuery>& queries, Judge is_right) {
    std::vector<decltype(time_of_impact(queries[0]))> first;
    for (const Backend backend : backends_) {
      decltype(first) got(queries.size());
      const BatchStats stats = time_of_impact(queries, got, {.backend = backend});
      if (first.empty()) first = got;
      by_simd_ += backend == Backend::simd ? stats.filter : 0;
      by_device_ += backend == Backend::cuda_host ? stats.device : 0;
      for (std::size_t i = 0; i < queries.size(); ++i) {
        if (got[i].status != Status::error && is_right(i, got[i]) && agree(got[i], first[i])) continue;
        ++faults_;
        std::cout << "back end " << static_cast<int>(backend) << ' ' << got[i].message << ": "
                  << to_json(queries[i]) << '\n';
      }
    }
    asked_ += queries.size();
  }

  void report(std::string_view name) {
    std::cout << "| " << name << " | " << asked_ << " | " << by_simd_ << " | " << by_device_ << " | "
              << faults_ << " |\n"
              << std::flush;
    is_clean_ = is_clean_ && faults_ == 0;
    asked_ = by_simd_ = by_device_ = faults_ = 0;
  }

  std::uint64_t seed_;
  std::mt19937_64 random_;
  std::vector<Backend> backends_{Backend::simd, Backend::scalar, Backend::cuda_host};
  std::size_t asked_ = 0;
  std::size_t by_simd_ = 0;
  std::size_t by_device_ = 0;
  std::size_t faults_ = 0;
  bool is_clean_ = true;
};

int run_campaign(std::span<char*> arguments) {
  if (arguments.size() != 6) {
    std::cerr << "usage: osculate_backend_campaign SEED PLANE_TRAFFIC SPACE_TRAFFIC PLANE_HARD SPACE_HARD\n";
    return 2;
  }
  const auto number = [&](std::size_t i) -> std::size_t { return std::stoull(arguments[i]); };
  const std::size_t each = std::clamp<std::size_t>((number(2) + number(3)) / 200, 1, 2000);
  std::vector<Query> in_plane;
  std::vector<space::Query> in_space;
  const auto add = [&](auto& pool, const auto& kind) {
    std::ranges::copy(generate(kind, each), std::back_inserter(pool));
  };
  for (const auto& regime : benchmark::regimes) add(in_plane, regime);
  for (std::size_t kind = 0; kind < benchmark::traffic_names.size(); ++kind)
    add(in_plane, static_cast<benchmark::Traffic>(kind));
  for (const auto& regime : benchmark::space_regimes) add(in_space, regime);
  for (const auto& regime : benchmark::contact_regimes) add(in_space, regime);

  Campaign campaign(number(1));
  std::cout << "| queries | number | settled by the SIMD filter | settled by the device | faults "
               "|\n|---|---|---|---|---|\n";
  campaign.run_traffic("traffic in the plane", number(2), in_plane);
  campaign.run_traffic("traffic in space", number(3), in_space);
  campaign.run_hard_cases("hard cases in the plane", number(4),
                          [](auto seed, auto i) { return generate_case(seed, i); });
  campaign.run_hard_cases("hard cases in space", number(5),
                          [](auto seed, auto i) { return space::generate_case(seed, i); });
  return campaign.is_clean() ? 0 : 1;
}

}  // namespace
}  // namespace osculate::test::back_ends

int main(int argc, char** argv) {
  return osculate::benchmark::run_program(osculate::test::back_ends::run_campaign, argc, argv);
}
