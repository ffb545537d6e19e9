// The two ways in which a warp gets a tile's distances, and adds up what its rows pull.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernels/cuda/shared_memory.cuh"
#include "kernels/cuda/soft_job.hpp"
#include "kernels/cuda/warp.cuh"

namespace covey::cuda {

using std::fma;

template <class T>
struct alignas(16) Four {
  T at[soft_side];
};

/// For each centre of a chunk, this lane's rows.
template <class T>
using Square = Four<T>[soft_side];

/// Leaves in lane l the warp's total of values[l mod Count], with one shuffle for each value.
template <int Count, int Half = Count / 2, class T>
__device__ __forceinline__ T sum_transposed(T (&values)[Count]) {
  if constexpr (Half == 0) {
#pragma unroll
    for (int apart = Count; apart < warp_size; apart *= 2) {
      values[0] += __shfl_xor_sync(whole_warp, values[0], apart);
    }
    return values[0];
  } else {
    const bool upper = (lane_in_warp() & Half) != 0;
#pragma unroll
    for (int i = 0; i < Half; ++i) {
      const T kept = upper ? values[i + Half] : values[i];
      const T given = upper ? values[i] : values[i + Half];
      values[i] = kept + __shfl_xor_sync(whole_warp, given, Half);
    }
    return sum_transposed<Count, Half / 2>(values);
  }
}

/// Subtracts and squares, so that no offset costs any digits.
template <class T>
class DirectSource {
 public:
  /// A line of staged values, padded so that staging spreads over the banks.
  static constexpr int line = soft_tile_rows + soft_side;

  static int shared_bytes(const SoftJob& job) {
    const bool keeps = job.call.centers.shape.k <= soft_kept_centers && job.revisits();
    const int lines = std::min(job.rows.d, soft_window) + (keeps ? job.chunks() * soft_side : 0);
    return lines * line * static_cast<int>(sizeof(T));
  }

  __device__ explicit DirectSource(const SoftJob& job) : job_(job) {}

  __device__ __forceinline__ void start_tile(std::int64_t first, int count) {
    first_ = first;
    count_ = count;
    staged_ = -1;
  }

  __device__ __forceinline__ void measure(std::int64_t set, int chunk, Square<T>& costs) {
    compute(set, chunk, costs);
    if (!keeps()) return;
#pragma unroll
    for (int c = 0; c < soft_side; ++c) own(kept_line(chunk, c)) = costs[c];
  }

  __device__ __forceinline__ void recall(std::int64_t set, int chunk, Square<T>& costs) {
    if (!keeps()) {
      compute(set, chunk, costs);
      return;
    }
#pragma unroll
    for (int c = 0; c < soft_side; ++c) costs[c] = own(kept_line(chunk, c));
  }

  /// `records` are those of the set.
  __device__ __forceinline__ void add_pulled(std::int64_t /*set*/, int chunk,
                                             const Square<T>& pulls, double* records) {
    constexpr int together = warp_size / soft_side;
    const double unit = job_.pulled_unit();
    const int center = chunk * soft_side + lane_in_warp() / together;
    for (int first = 0; first < job_.rows.d; first += together) {
      const int window = first / soft_window * soft_window;
      stage(window);
      T sums[warp_size] = {};
#pragma unroll
      for (int f = 0; f < together; ++f) {
        if (first + f >= job_.rows.d) break;
        const Four<T> values = own(first + f - window);
#pragma unroll
        for (int i = 0; i < soft_side * soft_side; ++i) {
          T& sum = sums[i / soft_side * together + f];
          sum = fma(pulls[i / soft_side].at[i % soft_side], values.at[i % soft_side], sum);
        }
      }
      const double total = sum_transposed(sums) * unit;
      const int feature = first + lane_in_warp() % together;
      if (center < job_.call.centers.shape.k && feature < job_.rows.d) {
        atomicAdd(records + center * job_.record_words + SoftSums::values + feature, total);
      }
    }
  }

 private:
  __device__ __forceinline__ bool keeps() const {
    return job_.call.centers.shape.k <= soft_kept_centers && job_.revisits();
  }
  __device__ __forceinline__ int kept_line(int chunk, int c) const {
    return smaller(job_.rows.d, soft_window) + chunk * soft_side + c;
  }
  __device__ __forceinline__ static Four<T>& own(int line_number) {
    return shared_memory<Four<T>>()[line_number * (line / soft_side) + lane_in_warp()];
  }

  /// Rows past the end repeat the last.
  __device__ __forceinline__ void stage(int window) {
    if (staged_ == window) return;
    staged_ = window;
    const int width = smaller(job_.rows.d - window, soft_window);
    const int reciprocal = ((1 << 20) + width - 1) / width;
    const auto scale = static_cast<T>(job_.call.arithmetic.value_scale);
    __syncwarp();
    job_.rows[first_].visit([&](auto values) {
#pragma unroll 8
      for (int i = lane_in_warp(); i < soft_tile_rows * width; i += warp_size) {
        const int row = i * reciprocal >> 20;
        const int feature = i - row * width;
        const int index = smaller(row, count_ - 1) * job_.rows.d + window + feature;
        shared_memory<T>()[feature * line + row] = static_cast<T>(values[index]) * scale;
      }
    });
    __syncwarp();
  }

  __device__ __forceinline__ void compute(std::int64_t set, int chunk, Square<T>& costs) {
    const int d = job_.rows.d;
    const auto* centers =
        static_cast<const Four<T>*>(job_.packed) + (set * job_.chunks() + chunk) * d;
#pragma unroll
    for (Four<T>& cost : costs) cost = {};
    for (int window = 0; window < d; window += soft_window) {
      stage(window);
      const int width = smaller(d - window, soft_window);
#pragma unroll 4
      for (int f = 0; f < width; ++f) {
        const Four<T> values = own(f);
        const Four<T> center = centers[window + f];
#pragma unroll
        for (int i = 0; i < soft_side * soft_side; ++i) {
          const T step = values.at[i % soft_side] - center.at[i / soft_side];
          T& cost = costs[i / soft_side].at[i % soft_side];
          cost = fma(step, step, cost);
        }
      }
    }
  }

  const SoftJob& job_;
  std::int64_t first_ = 0;
  int count_ = 0;
  int staged_ = -1;
};

/// Expands |x|² + |c|² - 2 x.c, and measures directly wherever that would cancel too much.
template <class T>
class ProductSource {
 public:
  static int shared_bytes(const SoftJob& /*job*/) { return 0; }

  __device__ explicit ProductSource(const SoftJob& job) : job_(job) {}

  __device__ __forceinline__ void start_tile(std::int64_t first, int count) {
    first_ = first;
    count_ = count;
    lengths_ = static_cast<const Four<T>*>(job_.products.row_lengths)[place()];
  }

  __device__ __forceinline__ void measure(std::int64_t set, int chunk, Square<T>& costs) {
    const std::int64_t k = job_.call.centers.shape.k;
#pragma unroll
    for (int c = 0; c < soft_side; ++c) {
      costs[c] = {};
      if (chunk * soft_side + c >= k) continue;
      const std::int64_t center = set * k + chunk * soft_side + c;
      const T length = static_cast<const T*>(job_.products.center_lengths)[center];
      costs[c] = entry(center);
#pragma unroll
      for (int r = 0; r < soft_side; ++r) {
        const T lengths = length + lengths_.at[r];
        T& cost = costs[c].at[r];
        cost = fma(T{-2}, cost, lengths);
        const bool doubtful = 4 * cost <= lengths && lane_in_warp() * soft_side + r < count_;
        for (unsigned votes = __ballot_sync(whole_warp, doubtful); votes != 0; votes &= votes - 1) {
          const int owner = __ffs(static_cast<int>(votes)) - 1;
          const T direct = distance(first_ + owner * soft_side + r, center);
          if (owner == lane_in_warp()) cost = direct;
        }
      }
      if (job_.revisits()) entry(center) = costs[c];
    }
  }

  __device__ __forceinline__ void recall(std::int64_t set, int chunk, Square<T>& costs) const {
    const std::int64_t k = job_.call.centers.shape.k;
#pragma unroll
    for (int c = 0; c < soft_side; ++c) {
      costs[c] = chunk * soft_side + c < k ? entry(set * k + chunk * soft_side + c) : Four<T>{};
    }
  }

  __device__ __forceinline__ void add_pulled(std::int64_t set, int chunk, const Square<T>& pulls,
                                             double* /*records*/) const {
    const std::int64_t k = job_.call.centers.shape.k;
#pragma unroll
    for (int c = 0; c < soft_side; ++c) {
      if (chunk * soft_side + c < k) entry(set * k + chunk * soft_side + c) = pulls[c];
    }
  }

 private:
  __device__ __forceinline__ std::int64_t place() const {
    return (first_ - job_.first_row) / soft_side + lane_in_warp();
  }
  __device__ __forceinline__ Four<T>& entry(std::int64_t center) const {
    return static_cast<Four<T>*>(
        job_.products.matrix)[center * (job_.products.stride / soft_side) + place()];
  }

  /// By the whole warp.
  __device__ __forceinline__ T distance(std::int64_t row, std::int64_t center) const {
    const auto scale = static_cast<T>(job_.call.arithmetic.value_scale);
    const double* values = job_.call.centers.at(0, center);
    T sum = 0;
    job_.rows[row].visit([&](auto stored) {
#pragma unroll 1
      for (int f = lane_in_warp(); f < job_.rows.d; f += warp_size) {
        const T step = static_cast<T>(stored[f]) * scale - static_cast<T>(values[f]) * scale;
        sum = fma(step, step, sum);
      }
    });
    return sum_lanes(sum);
  }

  const SoftJob& job_;
  std::int64_t first_ = 0;
  int count_ = 0;
  Four<T> lengths_{};
};

}  // namespace covey::cuda
