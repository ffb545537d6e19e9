// The runs of a sweep, summed up over their seeds and set against each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/sweep/rank_tests.hpp"
#include "host/sweep/run_table.hpp"

namespace covey {

/// Of some numbers. What too few leave undefined is `no_value`.
struct Spread {
  explicit Spread(std::vector<double> values = {});

  double least = no_value;
  double mean = no_value;
  double median = no_value;
  double most = no_value;
  /// The sample's: the squares are divided by n - 1.
  double deviation = no_value;
};

/// Interpolated, for a `share` from 0 to 1 of a list that is sorted and not empty.
double quantile(const std::vector<double>& sorted, double share);

/// One case, over the seeds at which it ended well.
struct Standing {
  std::size_t case_index = 0;
  std::int64_t runs = 0;
  std::int64_t failed = 0;
  Spread common;
  double success_rate = no_value;
  std::string objective_name;
  /// Means. The scores are those of RunTable::scores.
  double objective = no_value;
  double evaluations = no_value;
  double seconds = no_value;
  std::vector<double> scores;
  /// The value that is ranked, for every seed. It may be `no_value`.
  std::vector<double> ranked;
};

struct PairTest {
  /// Places in Ranking::names. The first has the better mean rank.
  std::size_t first = 0;
  std::size_t second = 0;
  double statistic = 0;
  double p = 1;
  double p_holm = 1;
  /// The one that is better at the 5% level after Holm's correction, if either is.
  std::optional<std::size_t> winner;
};

/// It is empty unless two contenders have a block in common.
struct Ranking {
  /// By their mean rank, the best first.
  Words names;
  std::size_t blocks = 0;
  Friedman friedman;
  /// Every pair, or among many contenders those with the best.
  std::vector<PairTest> pairs;
};

/// The cases of one problem whose common objectives are of one kind.
struct Contest {
  std::string title;
  std::string objective_name;
  /// The best value known or found, which success is measured against.
  double target = no_value;
  std::vector<Standing> standings;
  /// Its blocks are seeds.
  Ranking ranking;
  /// By standing: its place in `ranking.names`, if it has one.
  std::vector<std::optional<std::size_t>> places;
};

struct Comparison {
  std::vector<Contest> contests;
  /// Its blocks are the contests, if there are several.
  Ranking overall;
};

Comparison compare(const RunTable& table);

}  // namespace covey
