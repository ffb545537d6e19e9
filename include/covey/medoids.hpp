// Methods that work on pairs of rows.
#pragma once

#include <cstdint>
#include <optional>

#include "covey/kmeans.hpp"
#include "covey/matrix.hpp"
#include "covey/result.hpp"
#include "covey/settings.hpp"

namespace covey {

enum class MedoidAlgorithm : std::uint8_t {
  pam,       ///< swaps medoids with other rows until no swap helps
  clara,     ///< pam on samples, each judged on all rows
  park_jun,  ///< moves each medoid to the most central row of its cluster
};

enum class PamVariant : std::uint8_t {
  faster,   ///< FasterPAM (Schubert and Rousseeuw, 2021): swaps as soon as it finds a gain
  classic,  ///< makes the best of all swaps
};

enum class MedoidSeeding : std::uint8_t {
  automatic,  ///< park_jun for that method, build for classic pam, and else kmeans_plus_plus
  kmeans_plus_plus,
  forgy,
  build,
  park_jun,
};

/// Centres that are rows, and that minimise the sum of the rows' distances to them. With
/// Metric::precomputed the rows are a square matrix, whose entry [i, j] is what row i costs at
/// medoid j. The medoids' row numbers are in Model::medoids.
struct KMedoids {
  MedoidAlgorithm algorithm = MedoidAlgorithm::pam;
  std::int64_t k = 8;
  Metric metric = Metric::euclidean;
  PamVariant variant = PamVariant::faster;
  MedoidSeeding init = MedoidSeeding::automatic;
  /// k of the data's rows to start from, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts, for clara in each sample. 0 picks up to 10 by the size of the job. A start that
  /// involves no chance is made once.
  std::int64_t n_init = 0;
  /// Passes over all candidates.
  std::int64_t max_iter = 300;
  /// 0 sets no limit.
  double max_seconds = 0;
  /// For clara: the samples, and the rows in each. 0 rows picks 80 + 4k.
  std::int64_t n_samples = 5;
  std::int64_t sample_size = 0;
};

/// k-means that grows one centre at a time (Likas, Vlassis and Verbeek, 2003), and so also fills
/// Result::objective_by_k.
struct GlobalKMeans {
  /// Run Lloyd only from the candidate that saves most at once, and not from each.
  bool fast = false;
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  /// The rows tried as each new centre. 0 picks all up to 1000, or else 256.
  std::int64_t n_candidates = 0;
  /// These hold for each run of Lloyd.
  std::int64_t max_iter = KMeans{}.max_iter;
  double tol = KMeans{}.tol;
  /// 0 sets no limit.
  double max_seconds = 0;
};

Result fit(const MatrixView& rows, const KMedoids& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const GlobalKMeans& method, const Settings& settings = {});

}  // namespace covey
