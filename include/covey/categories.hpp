// Methods for rows of categories. A category is any number, and is only ever compared for equality:
// give a missing cell a number of its own. docs/categories.md gives the formulas.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "covey/kmeans.hpp"
#include "covey/result.hpp"

namespace covey {

enum class CategorySeeding : std::uint8_t {
  cao,  ///< dense rows far apart (Cao, Liang and Bai, 2009), then kmeans_plus_plus for any restarts
  kmeans_plus_plus,
  forgy,
};

/// k-modes (Huang, 1998): a row costs the number of features in which it differs from its centre.
struct KModes {
  std::int64_t k = 8;
  CategorySeeding init = CategorySeeding::cao;
  /// k starting centres, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts. 0 picks up to 10 by the size of the job, or 1 where `centers` are given.
  std::int64_t n_init = 0;
  std::int64_t max_iter = 300;
  /// 0 sets no limit.
  double max_seconds = 0;
  EmptyAction empty_action = EmptyAction::relocate;
};

/// k-prototypes (Huang, 1998): the squared distance over the numeric features, plus `gamma` for
/// each category that differs. Settings::scale applies to the numeric features alone.
struct KPrototypes {
  std::int64_t k = 8;
  /// The features that hold categories, from 0.
  std::vector<std::int64_t> categorical;
  /// By default the mean variance of the numeric features once scaled, or 1 if that is 0.
  std::optional<double> gamma;
  CategorySeeding init = CategorySeeding::kmeans_plus_plus;
  /// k starting centres in the data's own units, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts. 0 picks up to 10 by the size of the job, or 1 where `centers` are given.
  std::int64_t n_init = 0;
  std::int64_t max_iter = 300;
  /// As KMeans::tol, for the numeric features, in an iteration that changes no mode.
  double tol = 1e-4;
  /// 0 sets no limit.
  double max_seconds = 0;
  EmptyAction empty_action = EmptyAction::relocate;
};

enum class Centroids : std::uint8_t {
  hard,   ///< one category for each feature (Huang and Ng, 1999)
  fuzzy,  ///< every category with its share (Kim, Lee and Lee, 2004)
};

/// Fuzzy c-means with the cost of k-modes.
struct FuzzyKModes {
  std::int64_t k = 8;
  Centroids centroids = Centroids::hard;
  /// The exponent m, above 1.
  double fuzziness = 1.1;
  CategorySeeding init = CategorySeeding::cao;
  /// k starting centres, in place of `init`.
  std::optional<MatrixView> centers;
  /// Restarts. 0 picks up to 10 by the size of the job, or 1 where `centers` are given.
  std::int64_t n_init = 0;
  std::int64_t max_iter = 300;
  /// Stop once the objective's relative change is below this.
  double tol = 1e-6;
  /// 0 sets no limit.
  double max_seconds = 0;
};

/// NSGA-II over fuzzy centroids (Yang, Kuo, Chien and Quyen, 2015), for compactness and separation.
/// Result::front holds the front, and the result itself is its crispest member.
struct NsgaFmc {
  /// At least 2.
  std::int64_t k = 8;
  /// The exponent m, above 1.
  double fuzziness = 1.2;
  CategorySeeding init = CategorySeeding::cao;
  /// k centres for the first individual.
  std::optional<MatrixView> centers;
  std::int64_t population = 50;
  /// Generations.
  std::int64_t max_iter = 100;
  double crossover_rate = 0.9;
  /// The chance that a row's memberships are drawn anew.
  double mutation_rate = 0.01;
  /// 0 sets no limit.
  double max_seconds = 0;
};

Result fit(const MatrixView& rows, const KModes& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const KPrototypes& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const FuzzyKModes& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const NsgaFmc& method, const Settings& settings = {});

}  // namespace covey
