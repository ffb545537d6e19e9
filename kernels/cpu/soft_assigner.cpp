#include "kernels/cpu/soft_assigner.hpp"

#include <algorithm>

namespace covey::cpu {
namespace {

/// Long enough that summing across lanes is rare, and short enough for the second-level cache.
std::int64_t rows_a_block(const Shape& shape, std::int64_t n) {
  const std::int64_t tiles = 2048 / soft_block_lines(shape.k, shape.d);
  return max_tile_rows *
         std::min(std::clamp<std::int64_t>(tiles, 1, 4), ceil_div(n, max_tile_rows));
}

template <class T>
void scale_centers(const SoftAssign& call, void* out) {
  const double* values = call.centers.values;
  std::transform(values, values + call.centers.shape.values(), static_cast<T*>(out),
                 [scale = call.arithmetic.value_scale](double value) { return value * scale; });
}

}  // namespace

SoftAssigner::SoftAssigner(Backend& backend, const Shape& largest, std::int64_t n, int workers)
    : block_rows_(rows_a_block(largest, n)),
      block_size_(soft_line_length(block_rows_) * soft_block_lines(largest.k, largest.d)),
      centers_(backend, largest.values()),
      blocks_(backend, workers * block_size_) {}

void SoftAssigner::run(const SoftAssign& call, const Rows& rows, SoftKernel kernel,
                       const Threads& threads, std::span<const Scratch> scratch) const {
  const Shape& shape = call.centers.shape;
  const auto is_idle = [&](std::int64_t set) {
    return call.idle != nullptr && call.idle[set] != 0;
  };
  if (call.idle != nullptr && std::count(call.idle, call.idle + shape.sets, 0) == 0) return;
  if (call.arithmetic.dtype == DType::float32) {
    scale_centers<float>(call, centers_.data());
  } else {
    scale_centers<double>(call, centers_.data());
  }

  const std::int64_t set_words =
      call.sums.words != nullptr ? shape.k * call.sums.record_words() : 0;
  const std::int64_t worthwhile = (1 << 20) / (shape.centers() * (shape.d + 4));
  const std::int64_t range_rows = std::max({rows.n / 512, worthwhile, std::int64_t{512}});
  const std::vector<double> totals = threads.sum_ranges(
      ceil_div(rows.n, block_rows_), range_rows / block_rows_, shape.sets * (1 + set_words),
      [&](std::int64_t begin, std::int64_t end, int worker, double* sums) {
        const std::int64_t end_row = std::min(end * block_rows_, rows.n);
        kernel({rows, begin * block_rows_, end_row, worker, scratch[worker]},
               {.call = call,
                .centers = centers_.data(),
                .block_rows = block_rows_,
                .block = blocks_.data() + worker * block_size_,
                .costs = sums,
                .sums = {set_words > 0 ? sums + shape.sets : nullptr, shape.d}});
      });
  for (std::int64_t set = 0; set < shape.sets; ++set) {
    if (is_idle(set)) continue;
    call.costs[set] = totals[set];
    std::copy_n(totals.data() + shape.sets + set * set_words, set_words,
                call.sums.words + set * set_words);
  }
}

}  // namespace covey::cpu
