#pragma once

#include <optional>

#include "covey/scores.hpp"
#include "host/methods/scores/contingency.hpp"

namespace covey {

/// The scores that compare two labellings of the same rows.
class Agreement {
 public:
  Agreement(const Labelling& truth, const Labelling& found, std::span<const double> weights = {});

  /// Nothing if no row has both labels, and no ami unless the weights are whole.
  std::optional<double> operator()(Score score) const;

 private:
  double adjusted_rand() const;
  double mutual_information() const;
  double expected_mutual_information() const;
  double mean_entropy() const;
  double purity() const;
  double f_measure() const;

  RowCounts counts_;
  std::vector<Overlap> cells_;
  std::vector<double> class_sizes_;
  std::vector<double> cluster_sizes_;
  double n_ = 0;
};

}  // namespace covey
