// The means of clusters whose rows need not be those nearest to them.
#pragma once

#include <vector>

#include "host/engine/engine.hpp"
#include "kernels/steps/mean_steps.hpp"

namespace covey {

struct ClusterMeans {
  std::vector<double> weights;
  /// [k, d]. A cluster of no weight has zeros.
  std::vector<double> values;
};

/// Memory for Steps to add rows to.
class MeanSums {
 public:
  /// Each Step will add up to `rows` rows.
  MeanSums(Engine& engine, std::int64_t k, std::int64_t rows);

  const PartSums& parts() const { return parts_; }

  /// The means of what was added since the last call. It waits.
  ClusterMeans take();

 private:
  Engine& engine_;
  PartSums parts_;
  Buffer<RunSum> memory_;
  Buffer<DoubleDouble> totals_;
};

/// `labels` [n] are in the back end's memory, and a negative one leaves its row out. With `about`,
/// they are the means of the squared offsets from those centres.
ClusterMeans cluster_means(Engine& engine, const std::int32_t* labels, std::int64_t k,
                           const double* about = nullptr);

/// The mean of all rows.
std::vector<double> grand_mean(Engine& engine);

/// Moves `centers` [k, d] to the means, in the form of the engine's centres, and returns their
/// total squared shift. That of a cluster with no weight stays.
double move_to_means(const Engine& engine, ClusterMeans means, std::vector<double>& centers);

}  // namespace covey
