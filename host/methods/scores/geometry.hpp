#pragma once

#include <optional>

#include "covey/scores.hpp"
#include "host/methods/cluster_means.hpp"
#include "host/methods/scores/contingency.hpp"

namespace covey {

/// The scores that follow from clusters' means. Each pass over the rows is made once, if needed.
class Geometry {
 public:
  /// Every row must have a label, and every label some weight. `fuzzy` is null, or the model whose
  /// memberships stand in place of those of the means at `fuzziness`.
  Geometry(Engine& engine, const Labelling& clusters, double fuzziness,
           const Model* fuzzy = nullptr);

  std::optional<double> operator()(Score score);

 private:
  struct FuzzyTotals {
    double spread = 0;
    double entropy = 0;
  };

  const std::vector<double>& within_by_feature();
  std::vector<double> between_by_feature() const;
  double within();
  double degrees_ratio() const;
  std::optional<double> mixed_f();
  double davies_bouldin();
  const FuzzyTotals& fuzzy_totals();
  std::optional<double> over_separation(double total, const std::vector<double>& centers) const;

  Engine& engine_;
  Labelling clusters_;
  std::int64_t k_;
  std::int64_t d_;
  Buffer<std::int32_t> labels_;
  ClusterMeans means_;
  Buffer<double> centers_;
  double weight_;
  double fuzziness_;
  std::vector<double> priors_;
  std::vector<double> fuzzy_centers_;
  std::vector<double> within_by_feature_;
  std::optional<FuzzyTotals> fuzzy_totals_;
};

}  // namespace covey
