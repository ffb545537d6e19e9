#include "kernels/cuda/soft_pass.hpp"

#include <cmath>

#include "kernels/cuda/soft_sources.cuh"

namespace covey::cuda {
namespace {

using std::exp2;
using std::log2;
using std::sqrt;

/// For a base of at most 1.
template <class T>
__device__ __forceinline__ T power(T base, T exponent) {
  return exp2(exponent * log2(base));
}

/// One set's meeting with one tile. Each lane keeps what is known of its own rows.
template <class T, class Source>
class SoftTile {
 public:
  __device__ SoftTile(const SoftJob& job, Source& source, const Four<T>& weights, std::int64_t set)
      : job_(job),
        rule_(job.call.rule),
        source_(source),
        weights_(weights),
        set_(set),
        k_(static_cast<int>(job.call.centers.shape.k)),
        steepness_(static_cast<T>(1 / (rule_.m - 1))) {}

  __device__ __forceinline__ void add_to(double* partial) {
    find_nearest();
    const Arithmetic& scales = job_.call.arithmetic;
    weight_unit_ = 1 / scales.weight_scale;
    cost_unit_ = weight_unit_ / scales.value_scale;
    if (rule_.kind != SoftKind::distance) cost_unit_ /= scales.value_scale;

    T cost = 0;
    if (job_.record_words > 0 || job_.revisits()) {
      for (int chunk = 0; chunk < job_.chunks(); ++chunk) cost += share_out(chunk, partial + 1);
    } else {
#pragma unroll
      for (int r = 0; r < soft_side; ++r) cost += weights_.at[r] * least_[r] * damping_[r];
    }
    cost = sum_lanes(cost);
    if (lane_in_warp() == 0) atomicAdd(partial, cost * cost_unit_);
  }

 private:
  __device__ __forceinline__ bool is_fuzzy() const { return rule_.kind == SoftKind::fuzzy; }

  __device__ __forceinline__ T penalty(int center) const {
    const double* penalties = job_.call.penalties;
    return penalties != nullptr ? static_cast<T>(penalties[set_ * k_ + center]) : 1;
  }

  __device__ __forceinline__ static T ratio(T near, T far) { return near == far ? 1 : near / far; }
  __device__ __forceinline__ T closeness(T quotient) const {
    return rule_.m == 2 ? quotient : power(quotient, steepness_);
  }

  /// The total closeness is rescaled whenever a nearer centre turns up, so one sweep finds it.
  __device__ __forceinline__ void find_nearest() {
    T total[soft_side] = {};
#pragma unroll
    for (T& least : least_) least = HUGE_VALF;
    for (int chunk = 0; chunk < job_.chunks(); ++chunk) {
      Square<T> costs;
      source_.measure(set_, chunk, costs);
#pragma unroll
      for (int c = 0; c < soft_side; ++c) {
        const int center = chunk * soft_side + c;
        if (center >= k_) break;
#pragma unroll
        for (int r = 0; r < soft_side; ++r) {
          T cost = costs[c].at[r];
          if (is_fuzzy()) {
            cost *= penalty(center);
            const T part = closeness(ratio(smaller(cost, least_[r]), larger(cost, least_[r])));
            total[r] = cost < least_[r] ? fma(total[r], part, T{1}) : total[r] + part;
          }
          if (cost < least_[r]) nearest_[r] = center;
          least_[r] = smaller(least_[r], cost);
        }
      }
    }
#pragma unroll
    for (int r = 0; r < soft_side; ++r) {
      if (rule_.kind == SoftKind::distance) least_[r] = sqrt(least_[r]);
      damping_[r] = inverse_[r] = is_fuzzy() ? 1 / total[r] : 1;
      if (is_fuzzy() && rule_.m != 2) damping_[r] = power(inverse_[r], static_cast<T>(rule_.m - 1));
    }
  }

  /// What row r adds to a centre's record, before its weight.
  __device__ __forceinline__ Four<T> terms(int r, int center, T distance) const {
    if (!is_fuzzy()) {
      if (center != nearest_[r]) return {};
      if (rule_.kind == SoftKind::squared) return {{1, 1, least_[r], 0}};
      return least_[r] > 0 ? Four<T>{{1 / least_[r], 1, least_[r], 0}} : Four<T>{{0, 1, 0, 1}};
    }
    const T cost = distance * penalty(center);
    const T quotient = ratio(least_[r], cost);
    const T membership = closeness(quotient) * inverse_[r];
    if (rule_.has_one_exponent()) {
      const T raised = membership * quotient * damping_[r];
      return {{raised, membership, raised * cost, 0}};
    }
    return {{power(membership, static_cast<T>(rule_.m_center)), membership,
             power(membership, static_cast<T>(rule_.m_objective)) * cost, 0}};
  }

  /// Adds to one chunk's records, and returns this lane's cost there.
  __device__ __forceinline__ T share_out(int chunk, double* records) {
    constexpr int words = SoftSums::values;
    Square<T> pulls = {};
    if (is_fuzzy()) source_.recall(set_, chunk, pulls);
    T heads[soft_side * words] = {};
    T cost = 0;
#pragma unroll
    for (int c = 0; c < soft_side; ++c) {
      if (chunk * soft_side + c >= k_) break;
#pragma unroll
      for (int r = 0; r < soft_side; ++r) {
        const T weight = weights_.at[r];
        const Four<T> added = terms(r, chunk * soft_side + c, pulls[c].at[r]);
        pulls[c].at[r] = weight * added.at[SoftSums::pull];
#pragma unroll
        for (int w = 0; w < words; ++w) heads[c * words + w] += weight * added.at[w];
      }
      cost += heads[c * words + SoftSums::cost];
    }
    if (job_.record_words == 0) return cost;

    const int word = lane_in_warp() % words;
    const int center = chunk * soft_side + lane_in_warp() / words;
    double total = sum_transposed(heads) * (word == SoftSums::cost ? cost_unit_ : weight_unit_);
    if (rule_.kind == SoftKind::distance && word == SoftSums::pull) {
      total *= job_.call.arithmetic.value_scale;
    }
    if (lane_in_warp() < soft_side * words && center < k_) {
      atomicAdd(records + center * job_.record_words + word, total);
    }
    source_.add_pulled(set_, chunk, pulls, records);
    return cost;
  }

  const SoftJob& job_;
  const SoftRule& rule_;
  Source& source_;
  const Four<T>& weights_;
  std::int64_t set_;
  int k_;
  T steepness_;
  double weight_unit_ = 1;
  double cost_unit_ = 1;
  T least_[soft_side] = {};
  int nearest_[soft_side] = {};
  /// With S a row's total closeness: 1 / S, and S^(1 - m).
  T inverse_[soft_side] = {};
  T damping_[soft_side] = {};
};

// Work:  a warp takes a tile of rows, four to a lane, for each of its sets.
// Exact: no; but each sum is added to by one thread, in one order, so the bits repeat. The atomics
//        are there only because nothing waits for them.
// Cost:  reads each row once for a group of sets, and stores nothing for it.
template <class T, class Source>
__global__ void __launch_bounds__(warp_size, 1) soft_kernel(const __grid_constant__ SoftJob job) {
  const std::int64_t part = blockIdx.x / job.groups;
  const std::int64_t end = job.first_row + job.row_count;
  Source source{job};
  for (std::int64_t first = job.first_row + part * soft_tile_rows; first < end;
       first += std::int64_t{job.parts} * soft_tile_rows) {
    source.start_tile(first, static_cast<int>(smaller<std::int64_t>(end - first, soft_tile_rows)));
    Four<T> weights = {};
#pragma unroll
    for (int r = 0; r < soft_side; ++r) {
      const std::int64_t row = first + lane_in_warp() * soft_side + r;
      if (row >= end) break;
      weights.at[r] = static_cast<T>(job.rows.weight(row) * job.call.arithmetic.weight_scale);
    }
    for (std::int64_t set = blockIdx.x % job.groups; set < job.call.centers.shape.sets;
         set += job.groups) {
      if (job.is_idle(set)) continue;
      SoftTile<T, Source>{job, source, weights, set}.add_to(job.partial(part, set));
    }
  }
}

template <class T, template <class> class Source>
void run_with(const Device& device, const SoftJob& job) {
  launch(soft_kernel<T, Source<T>>, job.parts * job.groups, warp_size, Source<T>::shared_bytes(job),
         device.stream(), job);
}

}  // namespace

void run_soft_pass(const Device& device, const SoftJob& job) {
  const bool narrow = job.call.arithmetic.dtype == DType::float32;
  if (job.products.matrix != nullptr) {
    (narrow ? run_with<float, ProductSource> : run_with<double, ProductSource>)(device, job);
  } else {
    (narrow ? run_with<float, DirectSource> : run_with<double, DirectSource>)(device, job);
  }
}

}  // namespace covey::cuda
