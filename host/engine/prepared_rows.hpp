#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "covey/result.hpp"
#include "kernels/primitives.hpp"
#include "kernels/steps/dissimilarity.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// The caller's rows with all that turns them into the points being clustered. Back ends know only
/// squared Euclidean distance: between unit vectors, that is twice the cosine distance.
class PreparedRows {
 public:
  /// The rows and weights must outlive this.
  PreparedRows(const MatrixView& rows, std::span<const double> weights, Scaling scaling,
               Metric metric, const Threads& threads);
  PreparedRows(const PreparedRows&) = delete;
  PreparedRows& operator=(const PreparedRows&) = delete;

  const MatrixView& original() const { return original_; }
  /// Their values may be on a GPU: the host reads those through Engine::fetch.
  const Rows& rows() const { return rows_; }
  const Scaling& scaling() const { return scaling_; }
  Metric metric() const { return metric_; }
  const std::optional<Magnitudes>& weight_sizes() const { return weight_sizes_; }

  /// The rows of length zero under cosine, or the constant ones under correlation, in order. They
  /// weigh nothing in `rows()`, cost 1 at every centre and belong to cluster 0.
  const std::vector<std::int64_t>& directionless() const { return directionless_; }
  double directionless_weight() const { return directionless_weight_; }
  double given_weight(std::int64_t row) const { return weights_.empty() ? 1 : weights_[row]; }

  /// Whether rows and centres have unit length, so that a squared distance is twice the cost.
  bool is_angular() const { return metric_ == Metric::cosine || metric_ == Metric::correlation; }

  /// Whether the primitives, which know only squared distances, measure this metric.
  bool is_squared() const { return metric_ == Metric::sqeuclidean || is_angular(); }

  /// What a value of `dissimilarity()` comes to in the objective, and as a distance that users see.
  double cost(double value) const {
    if (metric_ == Metric::hamming) return value / static_cast<double>(rows_.d);
    return is_angular() ? value / 2 : value;
  }
  double reported_distance(double value) const {
    return metric_ == Metric::sqeuclidean ? std::sqrt(value) : cost(value);
  }

  /// What kernels compute for this metric. `mixed` still needs its mask and gamma.
  Dissimilarity dissimilarity() const;

  /// Takes centres in the data's own units to those of `rows()`. Throws DataError.
  std::vector<double> prepare_centers(const MatrixView& centers) const;

 private:
  void normalise(const Threads& threads);

  MatrixView original_;
  std::span<const double> weights_;
  Scaling scaling_;
  Metric metric_;
  std::optional<Magnitudes> weight_sizes_;
  Rows rows_;
  Array<double> row_shifts_;
  Array<double> row_factors_;
  Array<double> effective_weights_;
  std::vector<std::int64_t> directionless_;
  double directionless_weight_ = 0;
};

}  // namespace covey
