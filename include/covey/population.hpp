#pragma once

#include <cstdint>
#include <optional>

#include "covey/fuzzy.hpp"

namespace covey {

enum class Search : std::uint8_t {
  pso,
  pso_kmeans,
  de,
  adaptive_de,
  sfla,
  improved_sfla,
  ga,
  aco,
  annealing,
  immune,
  complex_pso,
  harmony,
  abc,
  afsa,
};

/// What a set of centres costs, summed over the rows by weight.
enum class Fitness : std::uint8_t {
  sse,               ///< the squared distance to the nearest centre
  sum_of_distances,  ///< the distance to the nearest centre
  fcm,               ///< the objective of fuzzy c-means at its best memberships
};

enum class HybridMode : std::uint8_t { sequential, interleaved };
enum class DeStrategy : std::uint8_t { rand1bin, best1bin };

/// A search whose individuals are sets of k centres. docs/searches.md gives the formulas, and the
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

  /// The swarms and improved_sfla. The inertia falls linearly to `inertia_end`.
  std::optional<double> inertia;
  std::optional<double> inertia_end;
  double c1 = 1.49;
  double c2 = 1.49;
  double v_max = 0.2;
  HybridMode mode = HybridMode::sequential;
  std::int64_t pso_iter = 25;

  /// de, and with the last four adaptive_de. ga has a crossover rate too.
  DeStrategy strategy = DeStrategy::rand1bin;
  double scale_factor = 0.5;
  double crossover_rate = algorithm == Search::ga ? 0.8 : 0.9;
  double f_min = 0.4;
  double f_max = 0.9;
  double cr_min = 0.3;
  double cr_max = 0.9;

  /// sfla and improved_sfla.
  std::int64_t memeplexes = 10;
  std::int64_t local_iter = 10;
  double step_max = 0.5;

  /// ga, whose mutation rate is by default 1 / (k d). immune keeps elites too.
  std::optional<double> mutation_rate;
  std::int64_t elites = 2;

  /// aco.
  std::int64_t ants = 20;
  double locality = 0.1;
  double evaporation = 0.85;

  /// annealing. The first temperature is this share of the best first fitness.
  double temperature = 0.05;
  double cooling = 0.97;

  /// immune.
  double similarity = 0.01;
  double mutation_scale = 0.2;
  double newcomers = 0.1;

  /// complex_pso.
  std::int64_t complex_size = 10;
  double reflection = 1.3;

  /// harmony.
  double memory_rate = 0.95;
  double pitch_rate = 0.3;
  double pitch_width = 0.01;

  /// abc. By default, population x k x d.
  std::optional<std::int64_t> limit;

  /// afsa.
  double visual = 0.2;
  double crowding = 0.6;
  std::int64_t tries = 5;
  double step = 0.5;
};

struct FitnessOptions {
  Fitness fitness = Fitness::sse;
  Metric metric = Metric::sqeuclidean;
  /// For Fitness::fcm.
  double fuzziness = 2;
};

}  // namespace covey
