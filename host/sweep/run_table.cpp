#include "host/sweep/run_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/options/value.hpp"
#include "host/options/words.hpp"
#include "host/output/cells.hpp"

namespace covey {
namespace {

/// Appends cells, each with the comma that follows it.
struct Line {
  std::string& csv;

  template <class... Cells>
  void add(const Cells&... cells) {
    (add_one(cells), ...);
  }

  template <class Cell>
  void add_one(const Cell& cell) {
    if constexpr (std::is_same_v<Cell, double>) {
      if (!std::isnan(cell)) append_number(csv, cell);
    } else if constexpr (std::is_integral_v<Cell>) {
      append_number(csv, cell);
    } else {
      append_text(csv, cell);
    }
    csv += ',';
  }

  void end() { csv.back() = '\n'; }
};

void add_run(Line line, const RunTable& table, std::size_t run) {
  const SweepPlan& plan = table.plan;
  const Case& own = plan.cases[run / plan.seeds.size()];
  line.add(run, own.dataset, own.algorithm, own.method);
  for (const std::string& cell : setting_cells(plan, own)) line.add(cell);
  line.add(plan.seeds[run % plan.seeds.size()], table.status(run));
  if (const RunRecord* const record = table.records[run]) {
    line.add(record->objective, record->objective_name, record->objective_before_polish,
             record->common_objective, record->common_objective_name, record->clusters,
             record->iterations, record->evaluations, record->converged ? "true" : "false",
             record->device, record->seconds);
    for (const std::string& score : table.scores) line.add(record->value_of(score));
    line.add(join(record->warnings, " | "));
  } else {
    constexpr std::size_t outcome_cells = 11;
    line.csv.append(outcome_cells + table.scores.size(), ',');
    const auto failure = table.failures.find(run);
    line.add(failure == table.failures.end() ? "" : failure->second);
  }
  line.end();
}

}  // namespace

RunTable::RunTable(const SweepPlan& sweep, const Inputs& inputs, const StoredRuns& stored,
                   Failures failed)
    : plan(sweep), records(sweep.runs()), failures(std::move(failed)) {
  for (std::size_t run = 0; run < records.size(); ++run) {
    records[run] = stored.find(inputs.key_of(run));
    if (records[run] == nullptr) continue;
    for (const auto& [name, value] : records[run]->scores) {
      if (std::ranges::count(scores, name) == 0) scores.push_back(name);
    }
  }
}

std::vector<std::size_t> RunTable::unfinished() const {
  std::vector<std::size_t> runs;
  for (std::size_t run = 0; run < records.size(); ++run) {
    if (records[run] == nullptr) runs.push_back(run);
  }
  return runs;
}

std::string_view RunTable::status(std::size_t run) const {
  if (records[run] != nullptr) return "ok";
  return failures.contains(run) ? "failed" : "pending";
}

Words setting_cells(const SweepPlan& plan, const Case& varied) {
  Words cells;
  for (std::size_t column = 0; column < plan.columns.size(); ++column) {
    cells.push_back(format_value(*plan.columns[column], varied.settings[column]));
  }
  return cells;
}

void write_runs(OutputFile& file, const RunTable& table, const RowWriter& writer) {
  std::string head;
  Line header{head};
  header.add("run", "dataset", "algorithm", "method");
  for (const Option* column : table.plan.columns) header.add(column->name);
  header.add("seed", "status", "objective", "objective_name", "objective_before_polish",
             "common_objective", "common_objective_name", "clusters", "iterations", "evaluations",
             "converged", "ran_on", "seconds");
  for (const std::string& score : table.scores) header.add(score);
  header.add("message");
  header.end();
  file.write(head);
  const std::int64_t runs = std::ssize(table.records);
  writer.write(file, {.end = runs, .total = runs, .cells = 32},
               [&](std::int64_t begin, std::int64_t end, std::string& csv) {
                 for (std::int64_t run = begin; run < end; ++run) add_run({csv}, table, run);
               });
}

void write_histories(OutputFile& file, const RunTable& table, const RowWriter& writer) {
  file.write("run,iteration,objective,evaluations,seconds\n");
  const std::int64_t runs = std::ssize(table.records);
  writer.write(file, {.end = runs, .total = runs, .cells = 1024},
               [&](std::int64_t begin, std::int64_t end, std::string& csv) {
                 for (std::int64_t run = begin; run < end; ++run) {
                   if (table.records[run] == nullptr) continue;
                   for (const HistoryEntry& entry : table.records[run]->history) {
                     Line line{csv};
                     line.add(run, entry.iteration, entry.objective, entry.evaluations,
                              entry.seconds);
                     line.end();
                   }
                 }
               });
}

}  // namespace covey
