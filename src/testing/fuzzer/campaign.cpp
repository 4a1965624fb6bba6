#include "testing/fuzzer/campaign.hpp"

#include <fmt/format.h>

#include <set>

namespace osculate::fuzz {
namespace {

/// The most queries that one process gets.
constexpr std::uint64_t batch_size = 1024;

/// Gives the case's query the campaign's settings, and returns it as JSON.
std::string prepared(AnyCase& asked, const Rules& rules) {
  const auto prepare = [&rules](auto& one) {
    Settings& settings = one.query.settings;
    settings.first = rules.first;
    if (rules.tolerance < Rules().tolerance)
      settings.tolerance = rules.tolerance * (settings.window.hi - settings.window.lo);
    return to_json(one.query);
  };
  return std::visit(prepare, asked);
}

std::vector<Reply> ask(const Campaign& campaign, std::span<AnyCase> cases, std::size_t most_hangs) {
  std::vector<std::string> queries;
  queries.reserve(cases.size());
  for (AnyCase& asked : cases) queries.push_back(prepared(asked, campaign.rules));
  return campaign.adapter.ask(queries, most_hangs);
}

Verdict judge_any(const AnyCase& asked, const Reply& reply, const Rules& rules) {
  return std::visit([&](const auto& one) { return judge(one, reply, rules); }, asked);
}

/// Whether it is an exact touch other than a plain crossing.
bool is_degenerate(const AnyCase& asked) {
  return std::visit([](const auto& one) { return one.distance == 0 && one.order != 1 && one.events; }, asked);
}

/// Replaces the finding's case by the first simpler one that has the same fault. Returns false if there is
/// none.
bool shrink_once(const Campaign& campaign, Finding& finding) {
  std::vector<AnyCase> simpler;
  std::visit(
      [&simpler](const auto& one) { std::ranges::move(simpler_cases(one), std::back_inserter(simpler)); },
      finding.simplest);
  std::vector<Reply> replies = ask(campaign, simpler, 1);
  for (std::size_t i = 0; i < simpler.size() && replies[i].kind != Reply::Kind::unasked; ++i) {
    if (judge_any(simpler[i], replies[i], campaign.rules) != finding.verdict) continue;
    finding.simplest = std::move(simpler[i]);
    finding.reply = std::move(replies[i].text);
    return true;
  }
  return false;
}

Finding shrunk(const Campaign& campaign, Finding finding) {
  // Each step in shrinking a hang waits for the timeout, so few are taken.
  const int most_steps = finding.verdict == Verdict::hang ? 4 : 1000;
  while (finding.steps < most_steps && shrink_once(campaign, finding)) ++finding.steps;
  return finding;
}

}  // namespace

std::string CaseRange::id(std::uint64_t k, Family family) const {
  return fmt::format("{}-{}-{}", name(family), seed, index(k));
}

void Counts::add(bool is_degenerate, Verdict verdict) {
  ++cases;
  if (is_degenerate) ++degenerate;
  ++verdicts[static_cast<std::size_t>(verdict)];
}

Tally run_campaign(const Campaign& campaign, const std::function<void(const Finding&)>& found,
                   const std::function<void(const Tally&)>& progress) {
  const CaseRange& range = campaign.range;
  Tally tally;
  std::set<std::pair<Verdict, std::string>> reported;
  for (std::uint64_t start = 0; start < range.size() && tally.all.of(Verdict::hang) < campaign.most_hangs;
       start += batch_size) {
    std::vector<AnyCase> cases(std::min(batch_size, range.size() - start));
    for (std::size_t i = 0; i < cases.size(); ++i) cases[i] = range.at(start + i);
    const std::vector<Reply> replies =
        ask(campaign, cases, campaign.most_hangs - tally.all.of(Verdict::hang));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (replies[i].kind == Reply::Kind::unasked) continue;
      const Verdict verdict = judge_any(cases[i], replies[i], campaign.rules);
      const Family family = std::visit([](const auto& one) { return one.family; }, cases[i]);
      for (Counts* counts : {&tally.all, &tally.by_family[family]})
        counts->add(is_degenerate(cases[i]), verdict);
      if (!is_fault(verdict) || tally.all.of(verdict) > campaign.keep) continue;
      Finding finding = shrunk(campaign, {verdict, range.id(start + i, family), cases[i], replies[i].text});
      finding.is_repeat = !reported.emplace(verdict, prepared(finding.simplest, campaign.rules)).second;
      found(finding);
    }
    progress(tally);
  }
  return tally;
}

}  // namespace osculate::fuzz
