#pragma once

#include <vector>

#include "host/methods/partition.hpp"

namespace covey {

/// The best k-means fits of one engine's rows at consecutive k. Beside fresh restarts, each k also
/// starts from its neighbours' centres, so that the objective falls smoothly.
class RangeFits {
 public:
  /// `n_init` is as in KMeans.
  RangeFits(Engine& engine, std::int64_t k_min, std::int64_t n_init, std::uint64_t seed);

  /// Stops early at a k that fits the rows exactly, or when the engine must stop.
  void extend_to(std::int64_t k_max);

  std::int64_t k_max() const { return k_min_ + std::ssize(fits_) - 1; }
  /// They have no labels.
  const Partition& at(std::int64_t k) const { return fits_[k - k_min_]; }

 private:
  Partition fit_at(std::int64_t k);

  Engine& engine_;
  std::int64_t k_min_;
  std::int64_t n_init_;
  std::uint64_t seed_;
  double max_shift_;
  std::vector<Partition> fits_;
};

/// Lloyd's iterations from one set of centres.
Partition descend_from(Engine& engine, const std::vector<double>& centers, double max_shift);

}  // namespace covey
