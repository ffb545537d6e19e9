#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace covey {

/// Each method says which of these it takes.
enum class Metric : std::uint8_t {
  sqeuclidean,
  cosine,
  euclidean,
  manhattan,
  correlation,  ///< cosine, once each row's own mean is subtracted
  hamming,      ///< the share of features that differ
  matching,     ///< the number of features that differ
  mixed,        ///< sqeuclidean, plus Model::gamma for each category that differs
  precomputed,  ///< column j holds the distances to row j of the fit
};

enum class Scale : std::uint8_t {
  none,
  standard,  ///< each column to mean 0 and standard deviation 1
  minmax,    ///< each column to [0, 1]
  robust,    ///< each column to median 0 and interquartile range 1
  unit,      ///< each row to length 1
};

struct Progress {
  std::string_view stage;
  std::int64_t done = 0;
  /// An upper limit: a stage that converges ends sooner.
  std::int64_t total = 0;
};

/// Where and with what a call runs. Nothing here changes a k-means result.
struct Compute {
  /// "auto", "cpu", "cuda", "cuda:N" or "reference".
  std::string device = "auto";
  /// 0 takes every core.
  int threads = 0;
  /// Bytes, the rows included. 0 takes what is free.
  std::int64_t memory_limit = 0;
  /// Called on the calling thread.
  std::function<void(const Progress&)> on_progress;
  /// Once this is true, a fit ends early with its best result so far.
  const std::atomic<bool>* interrupt = nullptr;
};

/// What every method takes beside its own options.
struct Settings {
  std::uint64_t seed = 0;
  /// One for each row, or none.
  std::span<const double> weights;
  Scale scale = Scale::none;
  /// Fit a seeded sample of this many rows, and label all. 0 fits all.
  std::int64_t train_rows = 0;
  /// Whether to fill Result::distances.
  bool distances = false;
  Compute compute;
};

}  // namespace covey
