// How good a clustering is, and how many clusters there are. docs/scores.md gives the formulas.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "covey/kmeans.hpp"
#include "covey/result.hpp"

namespace covey {

enum class Score : std::uint8_t {
  // Against the truth.
  ari,
  nmi,
  ami,
  purity,
  accuracy,
  f_measure,
  // From the rows.
  silhouette,
  calinski_harabasz,
  davies_bouldin,
  ray_turi,
  mixed_f,
  xie_beni,
  partition_entropy,
};

/// In the order of Score.
std::span<const std::string_view> score_names();

constexpr bool needs_truth(Score score) {
  return score <= Score::f_measure;
}

/// One for each score asked for. A score that is undefined, as for one cluster, is empty.
using ScoreValues = std::vector<std::optional<double>>;

/// Scores that need the truth. Labels are any numbers; a negative one leaves its row out.
ScoreValues score_against(std::span<const std::int32_t> truth, std::span<const std::int32_t> labels,
                          std::span<const Score> scores, std::span<const double> weights = {});

struct ScoreOptions {
  /// The silhouette's, in which sqeuclidean means euclidean. The other scores are Euclidean.
  Metric metric = Metric::euclidean;
  /// The silhouette is that of a seeded sample of this many rows. 0 takes all.
  std::int64_t score_sample = 0;
  /// xie_beni and partition_entropy use fcm's memberships of the clusters' means at this exponent.
  double fuzziness = 2;
  /// The fit that gave the labels, or null. Its metric and scaling then stand and, if it is fuzzy,
  /// its memberships.
  const Model* model = nullptr;
};

/// Scores that need the rows. Labels are as above.
ScoreValues score(const MatrixView& rows, std::span<const std::int32_t> labels,
                  std::span<const Score> scores, const ScoreOptions& options = {},
                  const Settings& settings = {});

/// Each row's silhouette: NaN for a row that is left out, or if there is only one cluster.
Array<double> silhouettes(const MatrixView& rows, std::span<const std::int32_t> labels,
                          Metric metric = Metric::euclidean, const Settings& settings = {});

/// Fits k-means at every k of a range.
struct KRange {
  std::int64_t k_min = 2;
  /// 0 starts with min(20, sqrt n), and doubles that while the best k is near it.
  std::int64_t k_max = 0;
  Metric metric = Metric::sqeuclidean;
  /// Restarts at each k. 0 picks up to 10 by the size of the job.
  std::int64_t n_init = 0;
  /// The silhouette and the gap use a seeded sample of this many rows. 0 takes all.
  std::int64_t score_sample = 20'000;
  /// Uniform data sets that the gap compares with.
  std::int64_t n_references = 10;
  /// 0 sets no limit.
  double max_seconds = 0;
};

struct Criterion {
  std::string name;
  /// One for each k, or none for a criterion that only picks.
  ScoreValues values;
  std::optional<std::int64_t> best_k;
  bool votes = false;
};

struct KChoice {
  std::vector<std::int64_t> ks;
  /// The best objective at each k.
  std::vector<double> objectives;
  std::vector<Criterion> criteria;
  /// The standard error of each gap.
  std::vector<double> gap_errors;
  /// 1 if the rows are no more clustered than uniform ones.
  std::int64_t best_k = 0;
  bool has_clusters = true;
  std::string reason;
  /// Those of the best fit at `best_k`, in the data's own units.
  Matrix centers;
  /// The rows that the silhouette and the gap used.
  std::int64_t sample_rows = 0;
  std::string device;
  double seconds = 0;
  std::vector<std::string> warnings;
};

KChoice choose_k(const MatrixView& rows, const KRange& range = {}, const Settings& settings = {});

}  // namespace covey
