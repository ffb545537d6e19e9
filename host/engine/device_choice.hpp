#pragma once

#include <memory>

#include "covey/settings.hpp"
#include "kernels/backend.hpp"

namespace covey {

/// The size of a job, as far as it is known beforehand.
struct JobSize {
  double row_bytes = 0;
  /// Rows x centres x features, over all passes.
  double products = 0;
  /// The GPU that holds the rows, or -1.
  int rows_gpu = -1;
  /// The part of the memory limit that is taken already.
  std::int64_t bytes_held = 0;
  /// The shape of one pass, or 0 where the job is not made of passes.
  std::int64_t rows = 0;
  std::int64_t dims = 0;
  std::int64_t k = 0;
  /// Whether the passes are those of k-means, which screen in narrow types and skip rows.
  bool is_screened = false;
};

/// Throws ConfigError for an unknown name, and ResourceError for a GPU that cannot be used.
std::unique_ptr<Backend> choose_backend(const Compute& compute, const JobSize& job);

}  // namespace covey
