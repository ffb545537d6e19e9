#pragma once

#include <cstdint>
#include <optional>

#include "covey/result.hpp"

namespace covey {

enum class Consensus : std::uint8_t {
  cspa,   ///< a spectral cut of how often two rows are put together
  dsce,   ///< merges the members' most similar clusters
  mdsce,  ///< breeds members by dsce, for compact and for connected clusters
};

/// One clustering from many. Centres are its clusters' means, so labels need not be nearest
/// centres. docs/ensembles.md gives the steps.
struct Ensemble {
  Consensus algorithm = Consensus::cspa;
  /// dsce and mdsce can do without.
  std::optional<std::int64_t> k;
  Metric metric = Metric::sqeuclidean;
  /// Your own members, as columns of labels with a row for each row. A negative label is none.
  std::optional<MatrixView> members;
  /// Otherwise, this many short k-means fits are the members.
  std::int64_t n_members = 20;
  /// The range of their k. 0 takes k to 2 k; without a k, and for mdsce up to k = 10, 5 to 20.
  std::int64_t member_k_min = 0;
  std::int64_t member_k_max = 0;
  /// 0 sets no limit.
  double max_seconds = 0;

  /// For dsce without a k: merging stops below the first, and only groups that hold a row with more
  /// than the second share of the votes are kept.
  double merge_threshold = 0.8;
  double certainty_threshold = 0.7;

  /// For mdsce.
  std::int64_t population = 30;
  std::int64_t n_neighbors = 10;
  std::int64_t n_parents = 4;
  std::int64_t max_iter = 20;
};

Result fit(const MatrixView& rows, const Ensemble& method, const Settings& settings = {});

}  // namespace covey
