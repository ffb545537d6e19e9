// One image as rows that remember their pixels.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/io/dataset.hpp"
#include "host/io/image.hpp"
#include "host/io/source.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {

struct Picture {
  static constexpr std::int32_t outside = -1;

  Image image;
  PixelCoding coding;
  /// Each pixel's row of the matrix, or `outside` the mask.
  Array<std::int32_t> rows;
  std::int64_t pixels_inside = 0;
  /// Each row's number of pixels. Empty unless equal colours were merged, in which case the data
  /// set counts pixels as its rows read, but lists none as left out.
  std::vector<std::int32_t> counts;

  bool is_merged() const { return !counts.empty(); }

  /// The pixels of each cluster. A row's label is labels[row * stride].
  std::vector<std::int64_t> sizes(std::span<const std::int32_t> labels, std::int64_t k,
                                  std::int64_t stride = 1) const;
  /// The first pixel of each of these rows.
  std::vector<std::int64_t> pixels_of(std::span<const std::int64_t> some_rows) const;
};

/// Not set unless the source is one image that is to be read whole, as a Picture. Throws
/// ConfigError if it is not, but options are given that need that. `schema` may be null.
std::optional<Dataset> read_picture(const Source& source, const ReadOptions& options,
                                    const Schema* schema, const MemoryBudget& budget,
                                    const Threads& threads);

}  // namespace covey
