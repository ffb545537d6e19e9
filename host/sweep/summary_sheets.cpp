#include "host/sweep/summary_sheets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/io/names.hpp"

namespace covey {
namespace {

std::string cell(fmt::format_string<double&> format, double value) {
  return std::isnan(value) ? "-" : fmt::format(format, value);
}

std::string note_on(const Ranking& ranking, const SweepPlan& plan, std::string_view block) {
  return fmt::format(
      "Ranked by {} over {}: Friedman p = {:.3g}. Each p is Wilcoxon's against the best, with "
      "Holm's correction.",
      plan.rank_by == "common_objective" ? "the objective" : plan.rank_by,
      counted(static_cast<std::int64_t>(ranking.blocks), block), ranking.friedman.p);
}

void add_rank(Words& row, const Ranking& ranking, std::optional<std::size_t> place) {
  row.push_back(cell("{:.2f}", place ? ranking.friedman.mean_ranks[*place] : no_value));
  // The pairs with the best come first.
  row.push_back(cell("{:.2g}", place > 0U ? ranking.pairs[*place - 1].p_holm : no_value));
}

void add_ranks(Sheet& sheet, const Contest& contest, const SweepPlan& plan) {
  if (contest.ranking.names.empty()) return;
  sheet.header.insert(sheet.header.end(), {"rank", "p"});
  sheet.note = note_on(contest.ranking, plan, "seed");
  const std::vector<double>& ranks = contest.ranking.friedman.mean_ranks;
  for (std::size_t row = 0; row < sheet.rows.size(); ++row) {
    add_rank(sheet.rows[row], contest.ranking, contest.places[row]);
    if (contest.places[row] == 0U && ranks[0] < ranks[1]) sheet.best = row;
  }
}

}  // namespace

std::vector<Sheet> sheets_of(const Contest& contest, const RunTable& table) {
  const SweepPlan& plan = table.plan;
  const std::string& problem = plan.cases[contest.standings.front().case_index].problem;
  Sheet objectives{
      .title = contest.objective_name.empty() ? problem : problem + ": " + contest.objective_name,
      .header = {"algorithm", "runs", "best", "mean", "worst", "deviation", "success",
                 "evaluations", "seconds"}};
  Sheet scores{.title = contest.title + ": mean scores", .header = {"algorithm"}};
  std::vector<std::size_t> scored;
  for (std::size_t i = 0; i < table.scores.size(); ++i) {
    const auto has_it = [&](const Standing& standing) { return !std::isnan(standing.scores[i]); };
    if (std::ranges::none_of(contest.standings, has_it)) continue;
    scored.push_back(i);
    scores.header.push_back(table.scores[i]);
  }
  for (const Standing& standing : contest.standings) {
    const std::string& name = plan.cases[standing.case_index].contender;
    const Spread& common = standing.common;
    const bool is_rounding = common.deviation <= tie_tolerance * common.mean;
    objectives.rows.push_back({name, std::to_string(standing.runs), cell("{:.7g}", common.least),
                               cell("{:.7g}", common.mean), cell("{:.7g}", common.most),
                               cell("{:.3g}", is_rounding ? 0 : common.deviation),
                               cell("{:.0f}%", 100 * standing.success_rate),
                               cell("{:.0f}", standing.evaluations),
                               cell("{:.3g}", standing.seconds)});
    Words& row = scores.rows.emplace_back(Words{name});
    for (const std::size_t i : scored) row.push_back(cell("{:.4f}", standing.scores[i]));
  }
  const bool by_score = std::ranges::count(table.scores, plan.rank_by) > 0;
  add_ranks(by_score ? scores : objectives, contest, plan);
  if (scored.empty()) return {objectives};
  return {objectives, scores};
}

std::vector<Sheet> sheets_of(const Ranking& overall, const SweepPlan& plan) {
  if (overall.names.empty()) return {};
  Sheet sheet{.title = "All problems",
              .header = {"algorithm", "rank", "p"},
              .note = note_on(overall, plan, "problem")};
  if (overall.friedman.mean_ranks[0] < overall.friedman.mean_ranks[1]) sheet.best = 0;
  for (std::size_t place = 0; place < overall.names.size(); ++place) {
    add_rank(sheet.rows.emplace_back(Words{overall.names[place]}), overall, place);
  }
  return {sheet};
}

}  // namespace covey
