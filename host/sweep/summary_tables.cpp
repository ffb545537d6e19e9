#include "host/sweep/summary_tables.hpp"

#include <cmath>

#include "host/options/value_json.hpp"
#include "host/output/cells.hpp"

namespace covey {
namespace {

void add_tests(Json& lines, const Ranking& ranking, const Json& problem) {
  if (ranking.names.empty()) return;
  const Json blank{{"problem", problem}, {"test", "friedman"},       {"first", nullptr},
                   {"second", nullptr},  {"blocks", ranking.blocks}, {"statistic", nullptr},
                   {"p", nullptr},       {"p_holm", nullptr},        {"better", nullptr}};
  lines.emplace_back(blank).update(
      {{"statistic", ranking.friedman.statistic}, {"p", ranking.friedman.p}});
  for (const PairTest& pair : ranking.pairs) {
    lines.emplace_back(blank).update(
        {{"test", "wilcoxon"},
         {"first", ranking.names[pair.first]},
         {"second", ranking.names[pair.second]},
         {"statistic", pair.statistic},
         {"p", pair.p},
         {"p_holm", pair.p_holm},
         {"better", pair.winner ? Json(ranking.names[*pair.winner]) : Json()}});
  }
}

void append_cell(std::string& csv, const Json& cell) {
  if (cell.is_string()) {
    append_text(csv, cell.get_ref<const std::string&>());
  } else if (cell.is_number_float()) {
    if (!std::isnan(cell.get<double>())) append_number(csv, cell.get<double>());
  } else if (!cell.is_null()) {
    append_text(csv, one_line_json(cell));
  }
}

}  // namespace

Json settings_of(const SweepPlan& plan, const Case& varied) {
  Json line{
      {"dataset", varied.dataset}, {"algorithm", varied.algorithm}, {"method", varied.method}};
  for (std::size_t column = 0; column < plan.columns.size(); ++column) {
    const Option& option = *plan.columns[column];
    line[std::string{option.name}] = json_of(option, varied.settings[column]);
  }
  return line;
}

Json summary_lines(const Comparison& comparison, const RunTable& table) {
  Json lines = Json::array();
  for (const Contest& contest : comparison.contests) {
    for (std::size_t i = 0; i < contest.standings.size(); ++i) {
      const Standing& standing = contest.standings[i];
      const Case& own = table.plan.cases[standing.case_index];
      Json& line = lines.emplace_back(settings_of(table.plan, own));
      line["runs"] = standing.runs;
      line["failed"] = standing.failed;
      line["common_objective_name"] = contest.objective_name;
      line["best"] = standing.common.least;
      line["mean"] = standing.common.mean;
      line["median"] = standing.common.median;
      line["worst"] = standing.common.most;
      line["deviation"] = standing.common.deviation;
      line["success_rate"] = standing.success_rate;
      line["objective_name"] = standing.objective_name;
      line["objective"] = standing.objective;
      line["evaluations"] = standing.evaluations;
      line["seconds"] = standing.seconds;
      for (std::size_t score = 0; score < table.scores.size(); ++score) {
        line[table.scores[score]] = standing.scores[score];
      }
      const std::optional<std::size_t> place = contest.places[i];
      line["mean_rank"] = place ? contest.ranking.friedman.mean_ranks[*place] : no_value;
      line["problem"] = contest.title;
      line["contender"] = own.contender;
    }
  }
  return lines;
}

Json test_lines(const Comparison& comparison) {
  Json lines = Json::array();
  for (const Contest& contest : comparison.contests)
    add_tests(lines, contest.ranking, contest.title);
  add_tests(lines, comparison.overall, nullptr);
  return lines;
}

Json overall_ranks(const Comparison& comparison) {
  const Ranking& overall = comparison.overall;
  Json lines = Json::array();
  for (std::size_t place = 0; place < overall.names.size(); ++place) {
    lines.push_back(
        {{"contender", overall.names[place]}, {"mean_rank", overall.friedman.mean_ranks[place]}});
  }
  return lines;
}

std::string as_csv(const Json& lines) {
  Header header;
  for (const auto& column : lines.front().items()) header.add(column.key());
  std::string csv = header.line();
  for (const Json& line : lines) {
    for (const Json& cell : line) {
      append_cell(csv, cell);
      csv += ',';
    }
    csv.back() = '\n';
  }
  return csv;
}

}  // namespace covey
