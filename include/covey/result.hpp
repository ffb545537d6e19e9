#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "covey/array.hpp"
#include "covey/matrix.hpp"
#include "covey/settings.hpp"

namespace covey {

/// Column f is read as (x - shift[f]) * factor[f]. Both are empty for `none` and `unit`.
struct Scaling {
  Scale kind = Scale::none;
  std::vector<double> shift;
  std::vector<double> factor;
};

/// Fuzzy centroids: the share that each category of each feature has in each cluster.
struct CategoryShares {
  /// Feature f's categories are values[starts[f]] up to values[starts[f + 1]], ascending.
  std::vector<std::int64_t> starts;
  std::vector<double> values;
  /// [values, k]
  std::vector<double> shares;
};

/// All that is needed to label new rows.
struct Model {
  std::string algorithm;
  Metric metric = Metric::sqeuclidean;
  Scaling scaling;
  /// k x d, in scaled units.
  Matrix centers;
  /// The exponent of the memberships, or 0 if the model is not fuzzy.
  double fuzziness = 0;
  /// For efcm, each cluster's share of the rows, which weights its memberships and so the labels.
  std::vector<double> priors;
  /// For minibatch-kmeans, the weight of the rows that each centre is the mean of.
  std::vector<double> counts;
  /// Where the centres are rows of the fit, their numbers.
  std::vector<std::int64_t> medoids;
  /// For rough-kmeans: a row is shared among the centres within this times its least distance.
  double rough_threshold = 0;
  /// For Metric::mixed: which features are categories, and what one that differs costs.
  std::vector<std::uint8_t> categorical;
  double gamma = 0;
  /// Unless these are empty, a row's cost is its number of features less its categories' shares,
  /// and `centers` only hold each cluster's commonest categories.
  CategoryShares centroids;
};

/// A clustering that no other one beats on both of a method's objectives.
struct FrontMember {
  std::array<double, 2> objectives{};
  std::int64_t k = 0;
  Array<std::int32_t> labels;
  /// Whether it is the result's own.
  bool chosen = false;
};

struct HistoryEntry {
  std::int64_t iteration = 0;
  std::int64_t evaluations = 0;
  double objective = 0;
  double seconds = 0;
};

struct Result {
  Model model;
  /// k x d, in the data's own units and type.
  Matrix centers;
  Array<std::int32_t> labels;
  /// Each row's distance to its centre (not squared, in scaled units), if Settings::distances.
  Array<double> distances;
  double objective = 0;
  std::string objective_name;
  /// For a search, the best fitness that it found itself.
  std::optional<double> objective_before_polish;
  /// For a fuzzy fit, the mean over rows of the sum of squared memberships: from 1 / k to 1.
  std::optional<double> partition_coefficient;
  /// The power of the memberships in a fuzzy objective.
  double m_objective = 0;
  /// The rows of the sample, if the fit took one. History and evaluations are then the sample's.
  std::int64_t train_rows = 0;
  /// By cluster: the number of rows, and their share of the objective.
  std::vector<std::int64_t> sizes;
  std::vector<double> within;
  /// Of the restart that won. History starts at iteration 0, the seeds.
  std::int64_t iterations = 0;
  bool converged = false;
  std::vector<HistoryEntry> history;
  /// Passes of one set of centres over the rows, all restarts together.
  std::int64_t evaluations = 0;
  /// The number of restarts that the options came to.
  std::int64_t n_init = 1;
  bool interrupted = false;
  /// The device that ran: "cpu", "cuda" or "reference".
  std::string device;
  double seconds = 0;
  /// The part of `seconds` spent putting the rows on the device.
  double upload_seconds = 0;
  std::vector<std::string> warnings;
  /// For a method with two objectives: their names, and the Pareto front.
  std::array<std::string, 2> front_objectives;
  std::vector<FrontMember> front;
  /// For the global methods, the objective with 1, 2, ... k centres.
  std::vector<double> objective_by_k;
};

struct Prediction {
  /// n x top, nearest first.
  Array<std::int32_t> labels;
  Array<double> distances;
  std::string device;
  std::vector<std::string> warnings;
};

}  // namespace covey
