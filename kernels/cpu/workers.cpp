#include "kernels/cpu/workers.hpp"

#include <algorithm>

namespace covey::cpu {
namespace {

template <class T>
Buffer<T> zeros(Backend& backend, std::int64_t size) {
  Buffer<T> buffer{backend, size};
  std::fill_n(buffer.data(), size, 0);
  return buffer;
}

}  // namespace

Workers::Workers(Backend& backend, const Rows& rows, const Threads& threads)
    : rows_(rows),
      threads_(threads),
      longest_task_(
          round_up(std::min({rows.n, max_task_rows, ceil_div(1 << 20, rows.d)}), max_tile_rows)) {
  const std::int64_t d = rows.d;
  for (int worker = 0; worker < threads.count(); ++worker) {
    scratch_.push_back({
        .loaded = zeros<double>(backend, std::min(max_tile_rows, rows.n) * d + max_lanes),
        .widened = {backend, distance_lanes * d},
        .rounded = {backend, max_tile_rows * d + max_lanes},
        .open_tile = zeros<FeaturePair>(backend, max_tile_rows * ceil_div(d, 2)),
        .labels = {backend, longest_task_},
        .limits = {backend, longest_task_},
        .listed = {backend, longest_task_ + max_lanes},
        .distances = {backend, longest_task_},
    });
  }
}

std::int64_t Workers::task_rows(std::int64_t centers) const {
  const std::int64_t even = ceil_div(rows_.n, 8L * count());
  const std::int64_t worthwhile = (1 << 19) / ((centers + 8) * (centers > 0 ? rows_.d + 8 : 1));
  return std::min(round_up(std::max(even, worthwhile), max_tile_rows), longest_task_);
}

}  // namespace covey::cpu
