// Seedings under any Dissimilarity.
#pragma once

#include <vector>

#include "covey/categories.hpp"
#include "host/methods/metrics/sorted_columns.hpp"
#include "host/methods/seeding.hpp"
#include "kernels/steps/dissimilarity.hpp"

namespace covey {

/// Greedy k-means++, with each row drawn in proportion to its cost under the metric.
void seed_by_cost(Engine& engine, const Centers& centers, const Dissimilarity& metric,
                  const SeedingOptions& options);

/// Seeds the methods for categories.
class CategorySeeder {
 public:
  CategorySeeder(Engine& engine, const Dissimilarity& metric, CategorySeeding method,
                 const std::optional<MatrixView>& given, std::uint64_t seed);

  /// It must see each feature of categories before it seeds.
  void count(const SortedColumn& column);

  /// Given centres are set 0, and so are Cao's. Other sets are then drawn by cost.
  void seed(const Centers& centers, std::int64_t first_set) const;

 private:
  void seed_cao(const Centers& centers) const;

  Engine& engine_;
  Dissimilarity metric_;
  CategorySeeding method_;
  std::optional<MatrixView> given_;
  std::uint64_t seed_;
  /// For Cao's: over a row's categories, the weight of the rows that have each.
  std::vector<double> densities_;
};

}  // namespace covey
