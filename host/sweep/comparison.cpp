#include "host/sweep/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "host/sweep/yardstick.hpp"

namespace covey {
namespace {

constexpr double significance = 0.05;
constexpr std::size_t most_compared_in_all_pairs = 20;

bool is_missing(double value) {
  return !std::isfinite(value);
}

Standing standing_of(const RunTable& table, std::size_t index) {
  const auto records = table.of_case(index);
  const auto values = [&](const auto& value_of) {
    std::vector<double> all;
    for (const RunRecord* record : records) all.push_back(record ? value_of(*record) : no_value);
    return all;
  };
  const auto named = [&](std::string_view name) {
    return values([&](const RunRecord& record) { return record.value_of(name); });
  };
  Standing standing{
      .case_index = index,
      .common = Spread{named("common_objective")},
      .objective = Spread{values([](const RunRecord& record) { return record.objective; })}.mean,
      .evaluations = Spread{named("evaluations")}.mean,
      .seconds = Spread{named("seconds")}.mean,
      .ranked = named(table.plan.rank_by)};
  for (const std::string& score : table.scores)
    standing.scores.push_back(Spread{named(score)}.mean);
  for (std::size_t seed = 0; seed < records.size(); ++seed) {
    standing.failed += table.status(index * records.size() + seed) == "failed";
    if (records[seed] == nullptr) continue;
    ++standing.runs;
    standing.objective_name = records[seed]->objective_name;
  }
  return standing;
}

void count_successes(Contest& contest, const RunTable& table) {
  const SweepPlan& plan = table.plan;
  contest.target = plan.cases[contest.standings[0].case_index].best_known.value_or(no_value);
  for (const Standing& standing : contest.standings) {
    contest.target = std::fmin(contest.target, standing.common.least);
  }
  const double limit = contest.target * (1 + std::max(plan.success_tolerance, tie_tolerance));
  for (Standing& standing : contest.standings) {
    if (standing.runs == 0) continue;
    const auto successes =
        std::ranges::count_if(table.of_case(standing.case_index), [&](const RunRecord* record) {
          return record != nullptr && record->common_objective <= limit;
        });
    standing.success_rate =
        static_cast<double>(successes) / static_cast<double>(standing.runs + standing.failed);
  }
}

std::vector<PairTest> test_pairs(const Samples& samples) {
  const std::size_t firsts = samples.size() <= most_compared_in_all_pairs ? samples.size() : 1;
  std::vector<PairTest> pairs;
  std::vector<double> p;
  for (std::size_t first = 0; first < firsts; ++first) {
    for (std::size_t second = first + 1; second < samples.size(); ++second) {
      const Wilcoxon test = wilcoxon_test(samples[first], samples[second]);
      pairs.push_back({.first = first,
                       .second = second,
                       .statistic = std::min(test.lower, test.higher),
                       .p = test.p,
                       .winner = test.lower > test.higher ? first : second});
      p.push_back(test.p);
    }
  }
  const std::vector<double> adjusted = holm_adjusted(p);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i].p_holm = adjusted[i];
    if (adjusted[i] >= significance) pairs[i].winner.reset();
  }
  return pairs;
}

/// Over the blocks in which all have a value, without the contenders that have none at all.
Ranking rank(const Words& names, const Samples& samples, bool higher_is_better) {
  std::vector<std::size_t> entrants;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!std::ranges::all_of(samples[i], is_missing)) entrants.push_back(i);
  }
  if (entrants.size() < 2) return {};
  Samples complete(entrants.size());
  for (std::size_t block = 0; block < samples.front().size(); ++block) {
    const auto lacks = [&](std::size_t i) { return is_missing(samples[i][block]); };
    if (std::ranges::any_of(entrants, lacks)) continue;
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      complete[i].push_back((higher_is_better ? -1 : 1) * samples[entrants[i]][block]);
    }
  }
  if (complete.front().empty()) return {};

  Ranking ranking{.blocks = complete.front().size(), .friedman = friedman_test(complete)};
  std::vector<std::size_t> order(entrants.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return ranking.friedman.mean_ranks[i]; });
  std::ranges::sort(ranking.friedman.mean_ranks);
  Samples ordered;
  for (const std::size_t i : order) {
    ranking.names.push_back(names[entrants[i]]);
    ordered.push_back(std::move(complete[i]));
  }
  ranking.pairs = test_pairs(ordered);
  return ranking;
}

void rank_within(Contest& contest, const SweepPlan& plan) {
  Words names;
  Samples samples;
  for (const Standing& standing : contest.standings) {
    names.push_back(plan.cases[standing.case_index].contender);
    samples.push_back(standing.ranked);
  }
  contest.ranking = rank(names, samples, is_higher_better(plan.rank_by));
  std::map<std::string_view, std::optional<std::size_t>> places;
  for (std::size_t place = 0; const std::string& name : contest.ranking.names) {
    places[name] = place++;
  }
  for (const std::string& name : names) contest.places.push_back(places[name]);
}

Ranking rank_across(const std::vector<Contest>& contests, const SweepPlan& plan) {
  Words names;
  std::map<std::string_view, std::vector<double>> means;
  for (const Contest& contest : contests) {
    // Objectives are taken over the best, or the data set of the largest numbers would decide.
    const bool is_relative = plan.rank_by == "common_objective" && contest.target > 0;
    for (const Standing& standing : contest.standings) {
      const std::string& name = plan.cases[standing.case_index].contender;
      if (!means.contains(name)) names.push_back(name);
      means[name].push_back(Spread{standing.ranked}.mean / (is_relative ? contest.target : 1));
    }
  }
  std::erase_if(names,
                [&](const std::string& name) { return means[name].size() < contests.size(); });
  Samples samples;
  for (const std::string& name : names) samples.push_back(means[name]);
  Ranking ranking = rank(names, samples, is_higher_better(plan.rank_by));
  return ranking.blocks > 1 ? ranking : Ranking{};
}

std::string kind_of_objective(const RunTable& table, std::size_t index) {
  for (const RunRecord* record : table.of_case(index)) {
    if (record != nullptr) return record->common_objective_name;
  }
  return "";
}

/// Cases with no finished run join the problem's first contest.
void add_contests(std::vector<Contest>& contests, const RunTable& table, std::size_t first_case,
                  std::size_t end_case) {
  Words kinds;
  for (std::size_t index = first_case; index < end_case; ++index) {
    const std::string kind = kind_of_objective(table, index);
    if (!kind.empty() && std::ranges::count(kinds, kind) == 0) kinds.push_back(kind);
  }
  if (kinds.empty()) kinds.emplace_back();
  const std::string& problem = table.plan.cases[first_case].problem;
  const std::size_t first = contests.size();
  for (const std::string& kind : kinds) {
    contests.push_back(
        {kinds.size() == 1 ? problem : fmt::format("{}, by {}", problem, kind), kind});
  }
  for (std::size_t index = first_case; index < end_case; ++index) {
    const auto kind = std::ranges::find(kinds, kind_of_objective(table, index));
    contests[first + (kind == kinds.end() ? 0 : kind - kinds.begin())].standings.push_back(
        standing_of(table, index));
  }
}

}  // namespace

Spread::Spread(std::vector<double> values) {
  std::erase_if(values, is_missing);
  if (values.empty()) return;
  std::ranges::sort(values);
  least = values.front();
  median = quantile(values, 0.5);
  most = values.back();
  // Summed about the least, so that equal values have exactly their own mean.
  const auto count = static_cast<long double>(values.size());
  long double sum = 0;
  for (const long double value : values) sum += value - least;
  mean = static_cast<double>(least + sum / count);
  long double squares = 0;
  for (const long double value : values) squares += (value - mean) * (value - mean);
  if (values.size() > 1) deviation = static_cast<double>(std::sqrt(squares / (count - 1)));
}

double quantile(const std::vector<double>& sorted, double share) {
  const double at = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(at);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   at - std::floor(at));
}

Comparison compare(const RunTable& table) {
  const std::vector<Case>& cases = table.plan.cases;
  Comparison comparison;
  for (std::size_t first = 0, end = 0; first < cases.size(); first = end) {
    while (end < cases.size() && cases[end].problem == cases[first].problem &&
           cases[end].dataset == cases[first].dataset) {
      ++end;
    }
    add_contests(comparison.contests, table, first, end);
  }
  for (Contest& contest : comparison.contests) {
    count_successes(contest, table);
    rank_within(contest, table.plan);
  }
  comparison.overall = rank_across(comparison.contests, table.plan);
  return comparison;
}

}  // namespace covey
