// k-means with a further rule on who belongs where. docs/variants.md gives the formulas.
#pragma once

#include <cstdint>
#include <optional>

#include "covey/kmeans.hpp"
#include "covey/result.hpp"

namespace covey {

/// A row that is nearly as close to a second centre lies on the boundary of both clusters.
struct RoughKMeans {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::automatic;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts. 0 picks up to 10 by the size of the job, or 1 where `centers` are given.
  std::int64_t n_init = 0;
  /// A row belongs to every centre within this times its least distance.
  double threshold = 1.2;
  /// The share of a centre that its sure rows decide.
  double lower_weight = 0.7;
  /// Weights each row by the density around it, so that noise counts for little.
  bool density_weighted = false;
  /// In scaled units. 0 takes half the root mean square distance of a k-means fit.
  double bandwidth = 0;
  std::int64_t density_sample = 4096;
  std::int64_t max_iter = 300;
  /// As in KMeans.
  double tol = 1e-4;
  /// 0 sets no limit.
  double max_seconds = 0;
};

/// Each cluster has from `size_min` to `size_max` rows of positive weight. With neither, the sizes
/// are equal. Labels need not be nearest centres, and `predict` knows no bounds.
struct BalancedKMeans {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::automatic;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts. 0 picks up to 10 by the size of the job, or 1 where `centers` are given.
  std::int64_t n_init = 0;
  std::optional<std::int64_t> size_min;
  std::optional<std::int64_t> size_max;
  std::int64_t max_iter = 300;
  /// As in KMeans.
  double tol = 1e-4;
  /// 0 sets no limit.
  double max_seconds = 0;
};

/// Rival penalised competitive learning, which drives spare centres away, and then k-means from
/// those that are left. The result may have fewer than k clusters.
struct RivalLearning {
  std::int64_t k = 8;
  Metric metric = Metric::sqeuclidean;
  Seeding init = Seeding::automatic;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  double learning_rate = 0.05;
  double rival_rate = 0.005;
  std::int64_t epochs = 50;
  /// A centre that is nearest to less than this share of the rows is dropped.
  double min_share = 0.01;
  /// 0 sets no limit.
  double max_seconds = 0;
};

Result fit(const MatrixView& rows, const RoughKMeans& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const BalancedKMeans& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const RivalLearning& method, const Settings& settings = {});

}  // namespace covey
