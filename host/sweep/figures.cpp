#include "host/sweep/figures.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/report/report_page.hpp"
#include "host/sweep/summary_sheets.hpp"
#include "kernels/steps/portable.hpp"

namespace covey {
namespace {

// A page stays small and legible whatever the sweep. The files hold everything.
constexpr std::size_t most_problems = 100;
constexpr std::size_t most_rows = 200;
constexpr std::size_t most_drawn = 12;
constexpr std::size_t most_box_values = 201;
constexpr int curve_points = 64;
constexpr double not_begun = std::numeric_limits<double>::max();

using Histories = std::vector<std::span<const HistoryEntry>>;

/// The quartiles over seeds of the objective reached by each time, or count of evaluations.
template <class Clock>
Json curve_of(const Histories& histories, Clock HistoryEntry::* clock) {
  const auto reading = [&](const HistoryEntry& entry) { return static_cast<double>(entry.*clock); };
  std::vector<double> starts;
  double last = std::is_integral_v<Clock> ? 1 : 1e-6;
  for (const auto& history : histories) starts.push_back(std::max(last, reading(history.front())));
  // It begins once there is an upper quartile, so that one slow start hides nothing.
  std::ranges::sort(starts);
  const double first = starts[ceil_div(3 * (std::ssize(starts) - 1), 4)];
  for (const auto& history : histories) last = std::max(last, reading(history.back()));
  Json curve;
  double previous = 0;
  for (int point = 0; point <= curve_points; ++point) {
    double x =
        point == curve_points ? last : first * std::pow(last / first, 1.0 * point / curve_points);
    if (std::is_integral_v<Clock>) x = std::round(x);
    if (std::exchange(previous, x) == x) continue;
    std::vector<double> reached;
    for (const auto& history : histories) {
      const auto after = std::ranges::upper_bound(history, x, {}, reading);
      reached.push_back(after == history.begin() ? not_begun : std::prev(after)->objective);
    }
    std::ranges::sort(reached);
    curve["x"].push_back(x);
    curve["low"].push_back(quantile(reached, 0.25));
    curve["median"].push_back(quantile(reached, 0.5));
    curve["high"].push_back(quantile(reached, 0.75));
  }
  return curve;
}

std::vector<double> box_values(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.size() <= most_box_values) return values;
  std::ranges::sort(values);
  std::vector<double> thinned(most_box_values);
  for (std::size_t i = 0; i < most_box_values; ++i) {
    thinned[i] = quantile(values, static_cast<double>(i) / (most_box_values - 1));
  }
  return thinned;
}

Json contender_of(const Standing& standing, const RunTable& table) {
  Json contender{{"name", table.plan.cases[standing.case_index].contender},
                 {"objective_name", standing.objective_name},
                 {"values", box_values(standing.ranked)}};
  Histories histories;
  for (const RunRecord* record : table.of_case(standing.case_index)) {
    if (record != nullptr && !record->history.empty()) histories.push_back(record->history);
  }
  if (histories.empty()) return contender;
  contender["evaluations"] = curve_of(histories, &HistoryEntry::evaluations);
  contender["seconds"] = curve_of(histories, &HistoryEntry::seconds);
  return contender;
}

/// The best, in the order of the config.
std::vector<std::size_t> drawn_standings(const Contest& contest) {
  std::vector<std::size_t> drawn;
  for (std::size_t i = 0; i < contest.standings.size() && drawn.size() < most_drawn; ++i) {
    if (contest.standings[i].runs > 0 && contest.places[i].value_or(0) < most_drawn) {
      drawn.push_back(i);
    }
  }
  return drawn;
}

Json sheets_json(std::vector<Sheet> sheets) {
  Json all = Json::array();
  for (Sheet& sheet : sheets) {
    const std::size_t rows = sheet.rows.size();
    sheet.rows.resize(std::min(rows, most_rows));
    Json& json = all.emplace_back(Json{{"title", sheet.title}, {"note", sheet.note}});
    json["header"] = sheet.header;
    json["rows"] = sheet.rows;
    json["rows_left_out"] = rows - sheet.rows.size();
    if (sheet.best) json["best"] = *sheet.best;
  }
  return all;
}

Json ranking_json(const Ranking& ranking) {
  Json ranks = Json::array();
  for (std::size_t place = 0; place < std::min(ranking.names.size(), most_drawn); ++place) {
    ranks.push_back({{"name", ranking.names[place]},
                     {"rank", ranking.friedman.mean_ranks[place]},
                     {"differs", place > 0 && ranking.pairs[place - 1].winner.has_value()}});
  }
  return ranks;
}

Json problem_of(const Contest& contest, const RunTable& table) {
  Json problem{{"title", contest.title},
               {"objective_name", contest.objective_name},
               {"target", contest.target},
               {"contender_count", contest.standings.size()}};
  problem["sheets"] = sheets_json(sheets_of(contest, table));
  problem["ranks"] = ranking_json(contest.ranking);
  Json& contenders = problem["contenders"] = Json::array();
  for (const std::size_t i : drawn_standings(contest)) {
    contenders.push_back(contender_of(contest.standings[i], table));
  }
  return problem;
}

}  // namespace

Json sweep_figures(const Comparison& comparison, const RunTable& table) {
  const SweepPlan& plan = table.plan;
  Json figures{{"version", sweep_figures_version},
               {"title", plan.title},
               {"rank_by", plan.rank_by},
               {"runs", plan.runs()},
               {"seeds", plan.seeds.size()},
               {"failed", table.failures.size()},
               {"pending", table.unfinished().size() - table.failures.size()},
               {"problem_count", comparison.contests.size()}};
  figures["sheets"] = sheets_json(sheets_of(comparison.overall, plan));
  figures["ranks"] = ranking_json(comparison.overall);
  figures["problems"] = Json::array();
  for (std::size_t i = 0; i < std::min(most_problems, comparison.contests.size()); ++i) {
    figures["problems"].push_back(problem_of(comparison.contests[i], table));
  }
  return figures;
}

}  // namespace covey
