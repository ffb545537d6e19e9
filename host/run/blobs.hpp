#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "covey/matrix.hpp"
#include "host/io/dataset.hpp"
#include "host/options/plans.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// Round Gaussian clusters whose rows are interleaved. A row is a function of the options and its
/// number alone, so any range can be made by itself, on any thread.
class Blobs {
 public:
  explicit Blobs(const BlobOptions& options);

  std::int32_t cluster_of(std::int64_t row) const;

  /// Stores rows [begin, end) in `matrix`, from its row `at` on.
  void fill(std::int64_t begin, std::int64_t end, const Matrix& matrix, std::int64_t at) const;

  /// x1, x2, ..., as for any file without names.
  Schema schema() const;

  static constexpr const char* truth_name = "label";

 private:
  BlobOptions options_;
  Matrix centers_;
  /// Where each cluster's places end, if the sizes are given.
  std::vector<std::int64_t> ends_;
  /// Row i takes place i * step_ modulo the number of rows.
  std::int64_t step_;
};

/// All the rows in memory, with their truth. Of `read`, only dtype and memory_limit count.
Dataset generate_dataset(const BlobOptions& options, const ReadOptions& read,
                         const Threads& threads);

}  // namespace covey
