#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/methods/metrics/sorted_columns.hpp"
#include "kernels/steps/order_steps.hpp"

namespace covey {

/// What the centres of k clusters are found from: for medians and modes, the rows in each feature's
/// order. It takes 4 bytes for each such value, and serves every restart.
class OrderedFeatures {
 public:
  /// `statistics` has one for each feature. `visit` may be empty, or sees each sorted one. If the
  /// fit has to end meanwhile, the order is left unfinished, since no centre will move.
  OrderedFeatures(Engine& engine, std::span<const Statistic> statistics, std::int64_t k,
                  const std::function<void(const SortedColumn&)>& visit);

  /// Without the memory for its weights.
  const OrderedRows& rows() const { return rows_; }
  const Buffer<std::int64_t>& mean_features() const { return mean_features_; }

 private:
  Buffer<std::int32_t> order_;
  Buffer<Piece> pieces_;
  Buffer<FeaturePlan> plans_;
  Buffer<std::int64_t> mean_features_;
  OrderedRows rows_{};
};

}  // namespace covey
