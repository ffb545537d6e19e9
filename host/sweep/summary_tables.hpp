// A comparison at full precision: lists of flat JSON objects, which also make CSV files.
#pragma once

#include <string>

#include "host/output/json.hpp"
#include "host/sweep/comparison.hpp"

namespace covey {

/// A line for each case.
Json summary_lines(const Comparison& comparison, const RunTable& table);

/// A line for each Friedman test, and for each pair's Wilcoxon test.
Json test_lines(const Comparison& comparison);

/// The mean rank of each contender over all problems.
Json overall_ranks(const Comparison& comparison);

/// The columns are the first line's keys.
std::string as_csv(const Json& lines);

Json settings_of(const SweepPlan& plan, const Case& varied);

}  // namespace covey
