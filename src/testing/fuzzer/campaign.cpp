#include "testing/fuzzer/campaign.hpp"

#include <fmt/format.h>

#include <set>

namespace osculate::fuzz {
namespace {

/// The most queries that one process gets.
constexpr std::uint64_t batch_size = 1024;

std::vector<Reply> ask(const Campaign& campaign, std::span<Case> cases, std::size_t most_hangs) {
  std::vector<std::string> queries;
  queries.reserve(cases.size());
  for (Case& asked : cases) {
    asked.query.settings.first = campaign.rules.first;
    const Interval window = asked.query.settings.window;
    if (campaign.rules.tolerance < Rules().tolerance)
      asked.query.settings.tolerance = campaign.rules.tolerance * (window.hi - window.lo);
    queries.push_back(to_json(asked.query));
  }
  return campaign.adapter.ask(queries, most_hangs);
}

/// Replaces the finding's case by the first simpler one that has the same fault. Returns false if there is
/// none.
bool shrink_once(const Campaign& campaign, Finding& finding) {
  std::vector<Case> simpler = simpler_cases(finding.simplest);
  std::vector<Reply> replies = ask(campaign, simpler, 1);
  for (std::size_t i = 0; i < simpler.size() && replies[i].kind != Reply::Kind::unasked; ++i) {
    if (judge(simpler[i], replies[i], campaign.rules) != finding.verdict) continue;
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

void Counts::add(const Case& asked, Verdict verdict) {
  ++cases;
  const bool is_plain = asked.order == 1 || !asked.events;
  if (asked.distance == 0 && !is_plain) ++degenerate;
  ++verdicts[static_cast<std::size_t>(verdict)];
}

Tally run_campaign(const Campaign& campaign, const std::function<void(const Finding&)>& found,
                   const std::function<void(const Tally&)>& progress) {
  const CaseRange& range = campaign.range;
  Tally tally;
  std::set<std::pair<Verdict, std::string>> reported;
  for (std::uint64_t start = 0; start < range.size() && tally.all.of(Verdict::hang) < campaign.most_hangs;
       start += batch_size) {
    std::vector<Case> cases(std::min(batch_size, range.size() - start));
    for (std::size_t i = 0; i < cases.size(); ++i) cases[i] = range.at(start + i);
    const std::vector<Reply> replies =
        ask(campaign, cases, campaign.most_hangs - tally.all.of(Verdict::hang));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (replies[i].kind == Reply::Kind::unasked) continue;
      const Verdict verdict = judge(cases[i], replies[i], campaign.rules);
      tally.all.add(cases[i], verdict);
      tally.by_family[cases[i].family].add(cases[i], verdict);
      if (!is_fault(verdict) || tally.all.of(verdict) > campaign.keep) continue;
      Finding finding =
          shrunk(campaign, {verdict, range.id(start + i, cases[i].family), cases[i], replies[i].text});
      finding.is_repeat = !reported.emplace(verdict, to_json(finding.simplest.query)).second;
      found(finding);
    }
    progress(tally);
  }
  return tally;
}

}  // namespace osculate::fuzz
