// Passes of fuzzy centroids over rows of categories.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/methods/metrics/metric_seeding.hpp"
#include "kernels/steps/centroid_steps.hpp"

namespace covey {

/// One set of a CentroidBatch, on the host.
using Shares = std::vector<double>;

/// The categories that the rows of positive weight have.
class CategoryTable {
 public:
  /// `seeder` sees each feature.
  CategoryTable(Engine& engine, std::int64_t k, CategorySeeder& seeder);

  /// For one set, without its memory.
  const CentroidBatch& layout() const { return layout_; }
  const CategoryShares& categories() const { return categories_; }

  /// Of centres [k, d].
  Shares shares_of(std::span<const double> centers) const;

  /// Its centres are the categories of the greatest shares, and it keeps the shares unless they are
  /// `hard`. Where a centroid has no share of any, `fallback` [k, d] stands.
  Model model_of(const Shares& shares, std::span<const double> fallback, bool hard) const;

 private:
  DType dtype_;
  CategoryShares categories_;
  CentroidBatch layout_;
};

/// What a pass found for one set. All are sums over the rows, as PullLayout has them.
struct PassTotals {
  double top = 0;
  double squares = 0;
  std::vector<double> within;
  std::vector<double> share;
  std::vector<double> members;
};

/// Holds 4 bytes for each value of the rows, and room for a batch of sets.
class CentroidPasses {
 public:
  /// It takes as many of `wanted_sets` as fit in 32 MB, and at least one.
  CentroidPasses(Engine& engine, const CategoryTable& table, double m, std::int64_t wanted_sets);

  std::int64_t most_sets() const { return idle_.size(); }
  /// Memory for that many, which are all marked as not idle.
  CentroidBatch start_batch(std::int64_t sets);
  /// [sets] each.
  std::uint8_t* idle() const { return idle_.data(); }
  const double* costs() const { return costs_.data(); }

  /// Queues a pass. Without `pulls` it only scores.
  void pass(const CentroidBatch& centroids, bool pulls, const Crossing& crossing = {}) const;
  steps::MoveCentroids move(const CentroidBatch& centroids, bool hard) const;

  /// Of the last pass. They wait.
  PassTotals totals(std::int64_t set) const;
  Shares download(const CentroidBatch& centroids, std::int64_t set) const;
  PassTotals score(const Shares& shares);

 private:
  Engine& engine_;
  CentroidBatch layout_;
  double m_;
  PullSums sums_{};
  Buffer<std::int64_t> starts_;
  Buffer<std::int32_t> slots_;
  Buffer<std::uint8_t> idle_;
  Buffer<double> shares_;
  Buffer<double> words_;
  Buffer<double> scratch_;
  Buffer<double> totals_;
  Buffer<double> costs_;
};

/// Labels the engine's rows by a fuzzy model, whose pass found `totals` and these costs by cluster.
Result centroid_result(Engine& engine, const Model& model, const PassTotals& totals,
                       std::vector<double> within, bool with_distances);

}  // namespace covey
