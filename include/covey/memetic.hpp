#pragma once

#include <cstdint>
#include <optional>

#include "covey/population.hpp"
#include "covey/result.hpp"

namespace covey {

enum class Crossover : std::uint8_t {
  mixed,  ///< either, by chance
  merge,  ///< pool the parents' centres, and drop the least useful
  match,  ///< pair them by least distance, and take one of each pair
};

/// A search among local optima, for when the objective matters more than the time.
/// docs/searches.md describes it.
struct Memetic {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Fitness fitness = Fitness::sse;
  /// For Fitness::fcm. 0 takes it from `fuzziness_rule`.
  double fuzziness = 0;
  FuzzinessRule fuzziness_rule = FuzzinessRule::automatic;
  Seeding init = Seeding::automatic;
  /// k centres in the data's own units, which become the first individual.
  std::optional<MatrixView> centers;
  /// Fresh populations, one after another. 0 takes one or, given a budget, as many as fit in it
  /// until several agree.
  std::int64_t n_init = 0;
  std::int64_t population = 10;
  /// Children in each generation.
  std::int64_t offspring = 10;
  Crossover crossover = Crossover::mixed;
  /// The chance that one of a child's centres moves to a far row.
  double mutation_rate = 0.5;
  /// Generations of one population.
  std::int64_t max_iter = 1000;
  /// A population ends after this many generations without gain. With 0, none does.
  std::int64_t patience = 10;
  /// Passes of one individual over the rows. 0 sets no limit.
  std::int64_t max_evaluations = 0;
  /// 0 sets no limit.
  double max_seconds = 0;
  /// With over four times this many rows, the search runs on a weighted summary of about this many,
  /// and its best is polished on all. 0 picks the larger of 65,536 and 256 k.
  std::int64_t summary_rows = 0;
};

/// k-means that adds centres where the cost is high and drops the least useful (Fritzke, 2020).
struct BreathingKMeans {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::automatic;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  /// Whole searches, of which the best is kept. 0 is taken as 1.
  std::int64_t n_init = 1;
  /// The centres that the first breath adds and drops. Each breath that fails takes one off.
  std::int64_t breathing_depth = 5;
  /// Breaths of one search.
  std::int64_t max_iter = 1000;
  /// As KMeans::tol, and also the least relative gain of a breath that succeeds.
  double tol = 1e-4;
  /// Passes of one set of centres over the rows. 0 sets no limit.
  std::int64_t max_evaluations = 0;
  /// 0 sets no limit.
  double max_seconds = 0;
};

Result fit(const MatrixView& rows, const Memetic& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const BreathingKMeans& method, const Settings& settings = {});

}  // namespace covey
