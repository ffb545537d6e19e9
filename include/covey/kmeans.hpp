#pragma once

#include <cstdint>
#include <optional>

#include "covey/matrix.hpp"
#include "covey/settings.hpp"

namespace covey {

enum class Seeding : std::uint8_t { kmeans_plus_plus, forgy };

/// What happens to a cluster that loses all its rows.
enum class EmptyAction : std::uint8_t { relocate, keep, error };

/// Lloyd's k-means.
struct KMeans {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::kmeans_plus_plus;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts. 0 picks up to 10 by the size of the job, or 1 where `centers` are given.
  std::int64_t n_init = 0;
  /// Candidates for each k-means++ centre, at most 32. 0 picks 2 + floor(ln k).
  std::int64_t n_trials = 0;
  std::int64_t max_iter = 300;
  /// Stop once the centres' total squared shift is at most this times the mean feature variance.
  double tol = 1e-4;
  /// 0 sets no limit.
  double max_seconds = 0;
  EmptyAction empty_action = EmptyAction::relocate;
};

}  // namespace covey
