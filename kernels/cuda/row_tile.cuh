// The float32 screen: each warp stages a tile of rows in shared memory and measures it against
// centres, eight at a time. Warps never wait for each other.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/cuda/block_sums.cuh"
#include "kernels/cuda/exact.cuh"
#include "kernels/steps/rows.hpp"

namespace covey::cuda {

/// Centres are packed in the frame as [set][chunk][feature][chunk_centers], filled up with centres
/// at infinity.
inline constexpr int chunk_centers = 8;
/// Rows of more features are staged this many at a time, once for each chunk.
inline constexpr int tile_window = 32;
inline constexpr int max_tile_threads = 256;

/// The three builds of each kernel on this screen.
enum class TileKind : std::uint8_t {
  narrow,        ///< at most `narrow_features`, centres in shared memory
  wide,          ///< any width, centres in shared memory
  many_centers,  ///< any width, centres packed beforehand in global memory
};

COVEY_HD constexpr int rows_per_lane(TileKind kind) {
  return kind == TileKind::narrow ? 4 : 2;
}

COVEY_HD constexpr int lanes_per_row(TileKind kind) {
  return kind == TileKind::narrow ? 1 : distance_lanes;
}

/// In one set.
COVEY_HD std::int64_t packed_floats(const Shape& shape) {
  return round_up(shape.k, chunk_centers) * shape.d;
}

/// Float `i` of one set's packed centres.
template <class Index>
__device__ __forceinline__ float packed_value(const Centers& centers, const Frame& frame,
                                              std::int64_t set, Index i) {
  const auto d = static_cast<Index>(centers.shape.d);
  const Index feature = i / chunk_centers % d;
  const Index center = i / chunk_centers / d * chunk_centers + i % chunk_centers;
  if (center >= centers.shape.k) return HUGE_VALF;
  return into_frame(centers.at(set, center)[feature], frame.origin[feature], frame.scale);
}

/// How a kernel on this screen is laid out. Neighbouring blocks take the same rows for different
/// groups of sets.
struct TilePlan {
  PlainRows rows;
  Frame frame;
  Centers centers;
  /// If it lists rows, a group is one set.
  RowList only;
  /// For TileKind::many_centers.
  const float* packed = nullptr;
  int sets_per_group = 1;
  int groups = 1;
  /// Floats from one staged row to the next: odd, so that lanes read different banks.
  int stride = 0;
  /// 2^16 / d, rounded up.
  int reciprocal = 0;
  /// In shared memory.
  int origin_offset = 0;
  int centers_offset = 0;
  int tiles_offset = 0;
  int queues_offset = 0;

  __device__ __forceinline__ std::int64_t first_set() const {
    return std::int64_t{blockIdx.x % groups} * sets_per_group;
  }
  __device__ __forceinline__ int sets() const {
    return static_cast<int>(
        smaller<std::int64_t>(sets_per_group, centers.shape.sets - first_set()));
  }

  template <TileKind Kind>
  __device__ __forceinline__ bool is_listed() const {
    return Kind != TileKind::narrow && only.rows != nullptr;
  }
  /// These two count within the list, if there is one.
  template <TileKind Kind>
  __device__ __forceinline__ unsigned row_count() const {
    return static_cast<unsigned>(is_listed<Kind>() ? only.counts[first_set()] : rows.n);
  }
  template <TileKind Kind>
  __device__ __forceinline__ unsigned first_row(int warp) const {
    return (blockIdx.x / groups * blockDim.x + warp * warp_size) * rows_per_lane(Kind);
  }
};

/// Of a warp's queue, which holds less than a warp's worth before a tile's rows are pushed.
COVEY_HD constexpr int queue_items(TileKind kind) {
  return (rows_per_lane(kind) + 1) * warp_size;
}

/// Screened distances are capped here, so that their squares stay finite.
inline constexpr float far_distance = 0x1p60F;

/// Whether a row's exact distance to one centre is certainly below that to another, given the
/// screened ones (`far` at most `far_distance`) and its squared length. See docs/gpu.md.
__device__ __forceinline__ bool is_clearly_nearer(float near, float far, float length, int d) {
  const float slack = 1 + static_cast<float>(d + 32) * 0x1p-22F;
  const float gap = fmaf(-near, slack, far);
  return gap > 0 && gap * gap > fmaf(fmaf(length, 0x1p-41F, 0x1p-58F), far, 0x1p-120F);
}

template <TileKind Kind>
class RowTile {
 public:
  static constexpr int per_lane = rows_per_lane(Kind);
  static constexpr int tile_rows = per_lane * warp_size;
  using Distances = float[per_lane][chunk_centers];

  /// The whole block makes one, before a barrier.
  __device__ explicit RowTile(const TilePlan& plan)
      : plan_(plan),
        values_(shared_at<float>(plan.tiles_offset) + warp_in_block() * tile_rows * plan.stride),
        row_count_(plan.row_count<Kind>()) {
    if (plan.rows.storage != DType::float64) {
      share_origin<float>();
    } else {
      share_origin<double>();
    }
    if constexpr (Kind != TileKind::many_centers) {
      const auto floats = static_cast<unsigned>(packed_floats(plan.centers.shape));
      for (unsigned i = threadIdx.x; i < plan.sets() * floats; i += blockDim.x) {
        shared_at<float>(plan.centers_offset)[i] =
            packed_value(plan.centers, plan.frame, plan.first_set() + i / floats, i % floats);
      }
    }
  }

  template <class Item>
  __device__ __forceinline__ WarpQueue<Item> make_queue() const {
    static_assert(sizeof(Item) <= 16);
    return WarpQueue<Item>{shared_at<Item>(plan_.queues_offset) +
                           warp_in_block() * queue_items(Kind)};
  }

  /// Calls visit() with each of this warp's tiles as the current one.
  template <class Visit>
  __device__ __forceinline__ void for_each(Visit visit) {
    const unsigned step = gridDim.x / plan_.groups * blockDim.x * per_lane;
    // max_rows leaves room in 32 bits for a step past the end.
    for (first_row_ = plan_.first_row<Kind>(warp_in_block()); first_row_ < row_count_;
         first_row_ += step) {
      is_fresh_ = true;
      visit();
    }
  }

  /// This lane's rows. Those past the end are measured too, and mean nothing.
  __device__ __forceinline__ int row(int r) const { return row_at(r * warp_size + lane_in_warp()); }
  __device__ __forceinline__ bool has_row(int r) const {
    return first_row_ + r * warp_size + lane_in_warp() < row_count_;
  }
  /// Squared, in the frame. Known after the tile's first `measure`.
  __device__ __forceinline__ float length(int r) const { return lengths_[r]; }

  __device__ __forceinline__ int chunks() const {
    return (static_cast<int>(plan_.centers.shape.k) + chunk_centers - 1) / chunk_centers;
  }

  /// Squared distances in the frame to one chunk of one of the block's sets, by the whole warp.
  __device__ __forceinline__ void measure(int set, int chunk, Distances& distances) {
    const int d = plan_.rows.d;
#pragma unroll
    for (int r = 0; r < per_lane; ++r) {
      if (is_fresh_) lengths_[r] = 0;
#pragma unroll
      for (int c = 0; c < chunk_centers; ++c) distances[r][c] = 0;
    }
    const float4* centers = chunk_at(set, chunk);
    int first = 0;
    do {
      const int width = smaller(d - first, tile_window);
      if (is_fresh_ || is_windowed()) stage(first, width);
      if (is_fresh_) add_lengths(width);
      add_distances(centers + 2 * first, width, distances);
      first += tile_window;
    } while (is_windowed() && first < d);
    is_fresh_ = false;
  }

 private:
  __device__ __forceinline__ int row_at(int place) const {
    const unsigned index = first_row_ + place;
    if (!plan_.is_listed<Kind>()) return static_cast<int>(index);
    return plan_.only.rows[plan_.first_set() * plan_.rows.n + smaller(index, row_count_ - 1)];
  }
  __device__ __forceinline__ int rows_left() const {
    return static_cast<int>(smaller<unsigned>(row_count_ - first_row_, tile_rows));
  }
  __device__ __forceinline__ bool is_windowed() const {
    return Kind != TileKind::narrow && plan_.rows.d > tile_window;
  }
  __device__ __forceinline__ float staged(int r, int feature) const {
    return values_[(r * warp_size + lane_in_warp()) * plan_.stride + feature];
  }

  __device__ __forceinline__ const float4* chunk_at(int set, int chunk) const {
    const int vectors = plan_.rows.d * chunk_centers / 4;
    if constexpr (Kind == TileKind::many_centers) {
      return reinterpret_cast<const float4*>(plan_.packed) +
             ((plan_.first_set() + set) * chunks() + chunk) * vectors;
    } else {
      return shared_at<float4>(plan_.centers_offset) + (set * chunks() + chunk) * vectors;
    }
  }

  template <class T>
  __device__ __forceinline__ void share_origin() const {
    if (thread_in_block() < smaller(plan_.rows.d, tile_window)) {
      shared_at<T>(plan_.origin_offset)[threadIdx.x] = plan_.frame.origin_as<T>()[threadIdx.x];
    }
  }

  __device__ __forceinline__ void stage(int first, int width) const {
    __syncwarp();
    const bool is_one_run = !is_windowed() && !plan_.is_listed<Kind>();
    plan_.rows[is_one_run ? first_row_ : 0].visit([&](auto values) {
      if (is_one_run) {
        stage_whole(values);
      } else {
        stage_window(values, first, width);
      }
    });
    __syncwarp();
  }

  /// The tile is one aligned run of memory, which is read in vectors, several loads at once.
  template <class Stored>
  __device__ __forceinline__ void stage_whole(Values<Stored> source) const {
    using T = typename Values<Stored>::Number;
    constexpr int per_vector = row_alignment / sizeof(T);
    constexpr int per_load = per_vector * warp_size;
    constexpr int loads = 4;
    struct alignas(per_vector * sizeof(Stored)) Vector {
      Stored values[per_vector];
    };
    const int d = plan_.rows.d;
    const int present = rows_left() * d;
    const int in_vectors = present / per_vector * per_vector;
    const T* origin = shared_at<T>(plan_.origin_offset);
    const auto scale = static_cast<T>(plan_.frame.scale);
    const auto store = [&](int place, T value) {
      const int row = place * plan_.reciprocal >> 16;
      const int feature = place - row * d;
      values_[row * plan_.stride + feature] = into_frame(value, origin[feature], scale);
    };
    for (int first = lane_in_warp() * per_vector; first < tile_rows * d;
         first += loads * per_load) {
      Vector vectors[loads] = {};
#pragma unroll
      for (int load = 0; load < loads; ++load) {
        const int start = first + load * per_load;
        if (start < in_vectors)
          vectors[load] = *reinterpret_cast<const Vector*>(source.data + start);
      }
#pragma unroll
      for (int load = 0; load < loads; ++load) {
        const int start = first + load * per_load;
        if (start >= tile_rows * d) break;
#pragma unroll
        for (int i = 0; i < per_vector; ++i) {
          store(start + i, widen(vectors[load].values[i], source.storage));
        }
      }
    }
    if (in_vectors == present) return;
    // The array may be the caller's, so nothing past its end is read.
    __syncwarp();
    if (const int place = in_vectors + lane_in_warp(); place < present) store(place, source[place]);
  }

  template <class Stored>
  __device__ __forceinline__ void stage_window(Values<Stored> source, int first, int width) const {
    using T = typename Values<Stored>::Number;
    if (lane_in_warp() >= width) return;
    const int feature = first + lane_in_warp();
    const T origin = plan_.frame.origin_as<T>()[feature];
    const auto scale = static_cast<T>(plan_.frame.scale);
    source.data += feature;
    const int last = rows_left() - 1;
    constexpr int loads = 8;
    for (int row = 0; row < tile_rows; row += loads) {
      T loaded[loads];
#pragma unroll
      for (int i = 0; i < loads; ++i) {
        loaded[i] = source[std::int64_t{row_at(smaller(row + i, last))} * plan_.rows.d];
      }
#pragma unroll
      for (int i = 0; i < loads; ++i) {
        values_[(row + i) * plan_.stride + lane_in_warp()] = into_frame(loaded[i], origin, scale);
      }
    }
  }

  __device__ __forceinline__ void add_lengths(int width) {
#pragma unroll 1
    for (int f = 0; f < width; ++f) {
#pragma unroll
      for (int r = 0; r < per_lane; ++r) {
        lengths_[r] = fmaf(staged(r, f), staged(r, f), lengths_[r]);
      }
    }
  }

  __device__ __forceinline__ void add_distances(const float4* centers, int width,
                                                Distances& distances) const {
#pragma unroll 2
    for (int f = 0; f < width; ++f) {
      const float4 low = centers[2 * f];
      const float4 high = centers[2 * f + 1];
      const float center[chunk_centers] = {low.x,  low.y,  low.z,  low.w,
                                           high.x, high.y, high.z, high.w};
#pragma unroll
      for (int r = 0; r < per_lane; ++r) {
        const float value = staged(r, f);
#pragma unroll
        for (int c = 0; c < chunk_centers; ++c) {
          const float difference = value - center[c];
          distances[r][c] = fmaf(difference, difference, distances[r][c]);
        }
      }
    }
  }

  const TilePlan& plan_;
  float* values_;
  unsigned row_count_;
  unsigned first_row_ = 0;
  bool is_fresh_ = true;
  float lengths_[per_lane] = {};
};

}  // namespace covey::cuda
