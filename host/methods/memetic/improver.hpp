// What memetic and breathing-kmeans do to sets of centres. Sets wait on the host, and go to the
// engine in batches that fit.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "covey/kmeans.hpp"
#include "covey/result.hpp"
#include "host/engine/engine.hpp"
#include "kernels/steps/random.hpp"

namespace covey {

struct Solution {
  std::vector<double> centers;
  /// In the engine's terms. These hold once it has been improved; `within` only for sums of
  /// squares.
  double cost = HUGE_VAL;
  std::vector<double> within;
  /// Rows drawn in proportion to their squared distances, end to end: places for new centres.
  std::vector<double> far_rows;
  bool converged = false;
};

struct Effort {
  std::int64_t max_iter = 1000;
  /// As in LloydOptions and DescentOptions.
  double max_shift = 0;
  double tol = 0;
  /// Under sqeuclidean, what Hartigan's moves are made.
  enum Moves : std::uint8_t { none, one_round, all } moves = none;
  /// How many to draw at the end.
  std::int64_t far_rows = 0;
};

/// All solutions of one call must have equally many centres.
class Improver {
 public:
  /// It never makes more than `budget` passes of one set over the rows.
  Improver(Engine& engine, const SoftRule& rule, std::int64_t budget, Random random);

  Engine& engine() const { return engine_; }
  const SoftRule& rule() const { return rule_; }
  /// Of a row.
  double mean_cost(const Solution& solution) const { return solution.cost / total_weight_; }
  std::int64_t evaluations() const { return evaluations_; }
  /// Counts passes that were made elsewhere.
  void add_evaluations(std::int64_t passes) { evaluations_ += passes; }
  void set_budget(std::int64_t budget) { budget_ = budget; }
  /// What labelling and measuring all rows is expected to take.
  double closing_seconds() const { return 2 * pass_seconds_; }
  /// Whether this many passes are left, and the time for them and for closing.
  bool can_spend(std::int64_t passes) const;

  /// Whether clusters have so few rows that Hartigan's moves are worth their passes.
  bool has_small_clusters(std::int64_t k) const { return engine_.rows().n <= 256 * k; }
  /// Steps that end once one gains about this share of a cost like the solution's.
  Effort until_gain_below(double share, const Solution& like) const;

  /// Sets are numbered from `first`, and no two numbers share their seeds.
  std::vector<Solution> seed(std::int64_t count, std::int64_t k, Seeding init, std::uint64_t seed,
                             std::int64_t first);

  /// Takes the rule's local steps. Where time or passes run out, later solutions keep the cost they
  /// came with.
  void improve(std::span<Solution> solutions, const Effort& effort);

  /// Takes `lloyd` steps of k-means, and drops the `count` least useful centres, at most half of
  /// all. Each one that goes shields its nearest, since twins both look useless. Returns false, and
  /// leaves the solutions unusable, if time or passes ran out.
  bool drop_centers(std::span<Solution> solutions, std::int64_t count, const Effort& lloyd);

 private:
  struct Batch;

  /// Returns whether all were visited. The first batch of an Improver always is.
  bool for_batches(std::span<Solution> solutions, std::int64_t least_passes,
                   const std::function<void(Batch&)>& visit);
  void run_kmeans(Batch& batch, const Effort& effort, std::int64_t passes_kept = 0);
  void measure(Batch& batch, std::int64_t far_rows);
  void draw_far_rows(Batch& batch, const Buffer<double>& distances, std::int64_t count);
  void descend_by_rule(Batch& batch, const Effort& effort);

  Engine& engine_;
  SoftRule rule_;
  Random random_;
  double total_weight_;
  /// Of the latest first pass of a set, which no bounds shorten.
  double pass_seconds_ = 0;
  std::int64_t budget_;
  std::int64_t evaluations_ = 0;
};

}  // namespace covey
