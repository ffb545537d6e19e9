#pragma once

#include <cstdint>
#include <optional>

#include "covey/matrix.hpp"
#include "covey/settings.hpp"

namespace covey {

enum class Seeding : std::uint8_t {
  automatic,  ///< kmeans_parallel where k passes over the rows would be slow, else kmeans_plus_plus
  kmeans_plus_plus,
  kmeans_parallel,
  forgy,
  random_partition,
  maximin,
  far_efficient,
  bradley_fayyad,
  park_jun,
  density,
  global,
  fast_global,
};

/// What happens to a cluster that loses all its rows.
enum class EmptyAction : std::uint8_t { relocate, keep, error };

/// Lloyd's k-means.
struct KMeans {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::automatic;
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
  /// For kmeans_parallel: each of these rounds draws `oversampling` times k candidates.
  std::int64_t rounds = 5;
  double oversampling = 2;
  /// For bradley_fayyad: the samples that are clustered, and each one's share of the rows.
  std::int64_t n_subsamples = 10;
  double sample_fraction = 0.1;
  /// For global and fast_global: the rows tried as each new centre. 0 picks all up to 1000, or 256.
  std::int64_t n_candidates = 0;
  /// After Lloyd, move single rows while that lowers the objective (Hartigan and Wong, 1979).
  bool online_phase = false;
};

/// k-means on batches of rows drawn by weight. The result still labels and scores every row.
struct MiniBatchKMeans {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::automatic;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  /// Seedings of a sample, of which the best is the start. 0 picks up to 10 by the size of the job.
  std::int64_t n_init = 0;
  std::int64_t batch_size = 4096;
  /// In passes: this many times as many rows as there are may be drawn.
  std::int64_t max_iter = 100;
  /// Stop when the smoothed cost has set no record for this many batches. 0 never does.
  std::int64_t patience = 10;
  /// 0 sets no limit.
  double max_seconds = 0;
};

}  // namespace covey
