#include "kernels/cpu/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace covey::cpu {

Bounds::Bounds(Backend& backend, const Shape& shape, std::int64_t n)
    : shape_(shape),
      padded_rows_(round_up(n, max_tile_rows)),
      labels_(backend, shape.sets * padded_rows_),
      upper_(backend, labels_.size()),
      lower_(backend, labels_.size()),
      last_centers_(backend, shape.values()),
      drifts_(backend, shape.centers()),
      sets_(shape.sets) {}

std::int64_t Bounds::bytes_for(const Shape& shape, std::int64_t n) {
  return 12 * shape.sets * round_up(n, max_tile_rows) + 8 * shape.values() + 4 * shape.centers();
}

SetBounds Bounds::advance(const Centers& centers, std::int64_t set, double scale,
                          const Threads& threads) {
  if (sets_[set].resting > 0) {
    --sets_[set].resting;
    return {};
  }
  const bool known = std::exchange(sets_[set].known, true);
  const std::int64_t d = shape_.d;
  const Centers last{last_centers_.data(), shape_};
  float* drifts = drifts_.data() + set * shape_.k;
  threads.for_ranges(shape_.k, ceil_div(32768, d), [&](std::int64_t begin, std::int64_t end, int) {
    for (std::int64_t c = begin; c < end; ++c) {
      drifts[c] = 0;
      if (known && std::memcmp(centers.at(set, c), last.at(set, c), d * sizeof(double)) == 0)
        continue;
      if (known) {
        const double drift = std::sqrt(squared_distance(centers.at(set, c), last.at(set, c), d));
        drifts[c] = static_cast<float>(drift * scale * (1 + 0x1p-20) + 0x1p-40);
      }
      std::copy_n(centers.at(set, c), d, last.at(set, c));
    }
  });
  return {.labels = labels_.data() + set * padded_rows_,
          .upper = upper_.data() + set * padded_rows_,
          .lower = lower_.data() + set * padded_rows_,
          .drifts = known ? drifts : nullptr,
          .largest_drift = *std::max_element(drifts, drifts + shape_.k)};
}

}  // namespace covey::cpu
