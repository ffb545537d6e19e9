#pragma once

#include <cstdint>
#include <optional>

#include "covey/fuzzy.hpp"

namespace covey {

enum class Search : std::uint8_t { pso, pso_kmeans, de, adaptive_de, sfla, improved_sfla };

/// What a set of centres costs, summed over the rows by weight.
enum class Fitness : std::uint8_t {
  sse,               ///< the squared distance to the nearest centre
  sum_of_distances,  ///< the distance to the nearest centre
  fcm,               ///< the objective of fuzzy c-means at its best memberships
};

enum class HybridMode : std::uint8_t { sequential, interleaved };
enum class DeStrategy : std::uint8_t { rand1bin, best1bin };

/// A search whose individuals are sets of k centres. docs/methods.md gives the formulas, and the
/// value that each algorithm takes for an option left empty.
struct PopulationSearch {
  Search algorithm = Search::pso;
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  std::optional<Fitness> fitness;
  /// For Fitness::fcm. 0 takes it from `fuzziness_rule`.
  double fuzziness = 0;
  FuzzinessRule fuzziness_rule = FuzzinessRule::automatic;
  Seeding init = Seeding::automatic;
  /// k centres in the data's own units, which become the first individual.
  std::optional<MatrixView> centers;
  /// Whole searches, which share the budgets. 0 is taken as 1.
  std::int64_t n_init = 1;
  std::optional<std::int64_t> population;
  /// Generations. By default 300, or no limit where there is a budget.
  std::optional<std::int64_t> max_iter;
  /// Passes of one individual over the rows, the polish included. 0 sets no limit.
  std::int64_t max_evaluations = 0;
  /// 0 sets no limit.
  double max_seconds = 0;
  /// Stop after this many generations without gain. 0 never does.
  std::int64_t patience = 0;
  /// Local steps (for `sse`, of k-means) that each candidate takes before it is scored.
  std::optional<std::int64_t> local_steps;
  /// End with local steps from the best individual, and from nudged copies of it.
  bool polish = true;
  /// Put the first individuals' centres in one order, so that like is mixed with like.
  bool align = true;

  /// pso, pso_kmeans and improved_sfla. The inertia falls linearly to `inertia_end`.
  std::optional<double> inertia;
  std::optional<double> inertia_end;
  double c1 = 1.49;
  double c2 = 1.49;
  double v_max = 0.2;
  HybridMode mode = HybridMode::sequential;
  std::int64_t pso_iter = 25;

  /// de, and with the last four adaptive_de.
  DeStrategy strategy = DeStrategy::rand1bin;
  double scale_factor = 0.5;
  double crossover_rate = 0.9;
  double f_min = 0.4;
  double f_max = 0.9;
  double cr_min = 0.3;
  double cr_max = 0.9;

  /// sfla and improved_sfla.
  std::int64_t memeplexes = 10;
  std::int64_t local_iter = 10;
  double step_max = 0.5;
};

struct FitnessOptions {
  Fitness fitness = Fitness::sse;
  Metric metric = Metric::sqeuclidean;
  /// For Fitness::fcm.
  double fuzziness = 2;
};

}  // namespace covey
