#pragma once

#include <cstdint>
#include <optional>

#include "covey/kmeans.hpp"

namespace covey {

enum class FuzzyAlgorithm : std::uint8_t {
  fcm,
  efcm,  ///< learns each cluster's share of the rows, for clusters of very unequal size
  gfcm,  ///< sets the three exponents apart
};

/// How the fuzziness follows from the data.
enum class FuzzinessRule : std::uint8_t {
  automatic,  ///< 2 (for efcm 1.5), or less where that would let the centres collapse
  schwammle_jensen,
};

enum class EfcmVariant : std::uint8_t { size_weighted, literal };
enum class PriorUpdate : std::uint8_t { share, exact };

/// Fuzzy c-means and its variants. docs/methods.md gives the formulas.
struct FuzzyCMeans {
  FuzzyAlgorithm algorithm = FuzzyAlgorithm::fcm;
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::automatic;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts. 0 picks up to 10 by the size of the job, or 1 where `centers` are given.
  std::int64_t n_init = 0;
  /// The exponent m, above 1. 0 takes it from `fuzziness_rule`.
  double fuzziness = 0;
  FuzzinessRule fuzziness_rule = FuzzinessRule::automatic;
  std::int64_t max_iter = 300;
  /// Stop once the objective's relative change is below this.
  double tol = 1e-6;
  /// 0 sets no limit.
  double max_seconds = 0;

  /// For gfcm. 0 takes the fuzziness.
  double m_membership = 0;
  double m_center = 0;
  double m_objective = 0;

  /// For efcm. `exponent` and `population` serve the literal variant.
  EfcmVariant variant = EfcmVariant::size_weighted;
  PriorUpdate prior_update = PriorUpdate::share;
  double exponent = 1;
  std::int64_t population = 40;
};

}  // namespace covey
