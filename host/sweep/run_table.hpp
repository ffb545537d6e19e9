#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "host/output/output_file.hpp"
#include "host/sweep/schedule.hpp"

namespace covey {

/// What has become of each run of a plan.
struct RunTable {
  RunTable(const SweepPlan& sweep, const Inputs& inputs, const StoredRuns& stored, Failures failed);

  const SweepPlan& plan;
  /// Null for a run that has not ended well.
  std::vector<const RunRecord*> records;
  Failures failures;
  /// Those that any run has.
  Words scores;

  /// One for each seed.
  std::span<const RunRecord* const> of_case(std::size_t index) const {
    return std::span{records}.subspan(index * plan.seeds.size(), plan.seeds.size());
  }
  std::vector<std::size_t> unfinished() const;
  /// "ok", "failed" or "pending".
  std::string_view status(std::size_t run) const;
};

/// The cells of SweepPlan::columns.
Words setting_cells(const SweepPlan& plan, const Case& varied);

void write_runs(OutputFile& file, const RunTable& table, const RowWriter& writer);
void write_histories(OutputFile& file, const RunTable& table, const RowWriter& writer);

}  // namespace covey
