#include "kernels/cuda/pair_reducer.hpp"

#include "kernels/cuda/shared_memory.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/pair_reduce.hpp"

namespace covey::cuda {
namespace {

using Kind = Dissimilarity::Kind;

// A block takes 32 queries, one to a lane, and 32 targets at a time, four to a warp.
constexpr int side = warp_size;
constexpr int warps = 8;
constexpr int threads = warps * warp_size;
constexpr int thread_targets = side / warps;

/// Features are staged 32 at a time. The padding spreads a column over all banks.
struct Stage {
  double queries[side][side + 1];  ///< [query][feature]
  double targets[side][side + 1];  ///< [target][feature], and afterwards terms as [target][query]
};

using Distances = double[thread_targets];

/// The place of this thread's i-th target in the tile.
__device__ __forceinline__ int own_target(int i) {
  return warp_in_block() * thread_targets + i;
}

template <Kind Metric>
__device__ __forceinline__ void add_features(const Stage& stage, int count,
                                             double (&lanes)[thread_targets][distance_lanes]) {
  for (int first = 0; first < count; first += distance_lanes) {
#pragma unroll
    for (int lane = 0; lane < distance_lanes; ++lane) {
      if (first + lane >= count) break;
      const double query = stage.queries[lane_in_warp()][first + lane];
#pragma unroll
      for (int i = 0; i < thread_targets; ++i) {
        lanes[i][lane] +=
            Dissimilarity{Metric}.term(query, stage.targets[own_target(i)][first + lane], 0);
      }
    }
  }
}

/// The whole block calls it. Places past the end of a list stand for its last row. With
/// `keeps_queries`, rows of at most 32 features are still staged from the call before.
__device__ __forceinline__ void measure_tile(const Rows& rows, const Pairs& pairs,
                                             std::int64_t first_query, std::int64_t first_target,
                                             bool keeps_queries, Stage& stage, Distances& out) {
  const auto query_at = [&](int i) { return smaller(first_query + i, pairs.queries.count - 1); };
  const auto target_at = [&](int i) { return smaller(first_target + i, pairs.targets.count - 1); };
  const Kind kind = pairs.metric.kind;
  if (kind == Kind::given) {
#pragma unroll
    for (int i = 0; i < thread_targets; ++i) {
      out[i] = pairs.given(rows, query_at(lane_in_warp()), target_at(own_target(i)));
    }
    return;
  }
  double lanes[thread_targets][distance_lanes] = {};
  for (std::int64_t first = 0; first < rows.d; first += side) {
    const int count = static_cast<int>(smaller<std::int64_t>(side, rows.d - first));
    __syncthreads();
    for (int i = thread_in_block(); i < side * count; i += threads) {
      const int row = i / count;
      const int f = i % count;
      stage.targets[row][f] = rows.at(pairs.targets[target_at(row)], first + f);
      if (keeps_queries && rows.d <= side) continue;
      stage.queries[row][f] = rows.at(pairs.queries[query_at(row)], first + f);
    }
    __syncthreads();
    if (kind == Kind::manhattan) {
      add_features<Kind::manhattan>(stage, count, lanes);
    } else if (kind == Kind::mismatches) {
      add_features<Kind::mismatches>(stage, count, lanes);
    } else {
      add_features<Kind::squared>(stage, count, lanes);
    }
  }
#pragma unroll
  for (int i = 0; i < thread_targets; ++i) {
    out[i] = kind == Kind::euclidean ? sqrt(fold_lanes(lanes[i])) : fold_lanes(lanes[i]);
  }
}

// Folds all targets into the queries from `first` on.
// Work:  a block keeps its queries to the end; all warps make terms, and the first adds them.
// Exact: each query's terms are added in the order of the targets.
template <class Fold>
__global__ void __launch_bounds__(threads)
    fold_kernel(const __grid_constant__ Rows rows, const __grid_constant__ Pairs pairs,
                const __grid_constant__ Fold fold, std::int64_t first) {
  Stage& stage = *shared_memory<Stage>();
  const std::int64_t first_query = first + std::int64_t{blockIdx.x} * side;
  const std::int64_t query = first_query + lane_in_warp();
  const std::int64_t targets = pairs.targets.count;
  const bool adds = warp_in_block() == 0 && query < pairs.queries.count;
  double running = adds ? fold.open(query) : 0;
  for (std::int64_t start = 0; start < targets; start += side) {
    Distances distances;
    measure_tile(rows, pairs, first_query, start, start > 0, stage, distances);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < thread_targets; ++i) {
      const std::int64_t target = smaller(start + own_target(i), targets - 1);
      stage.targets[own_target(i)][lane_in_warp()] =
          fold.term(fold.weight(rows, pairs.targets, target), distances[i]);
    }
    __syncthreads();
    for (int i = 0; adds && i < side && start + i < targets; ++i) {
      fold.add(query, start + i, stage.targets[i][lane_in_warp()], running);
      if (fold.ends_run(start + i, targets)) fold.close(query, start + i, running);
    }
  }
}

/// Zeroed sums for `queries` queries. A query is beyond most targets' second centre, so losses are
/// kept as what a centre's targets would lose without it, less what the query spares them.
struct SwapSums {
  std::int64_t* words;
  std::int64_t queries;
  std::int64_t k;

  COVEY_HD std::int64_t size() const { return (k + 1) * queries + k; }
  COVEY_HD std::int64_t* gain(std::int64_t query) const { return words + query; }
  COVEY_HD std::int64_t* spared(std::int64_t center, std::int64_t query) const {
    return words + (center + 1) * queries + query;
  }
  COVEY_HD std::int64_t* removal(std::int64_t center) const { return spared(k, center); }
};

__device__ __forceinline__ void add_unless_zero(std::int64_t* sum, std::int64_t value) {
  if (value != 0) atomic_add(sum, value);
}

// Work:  blockIdx.x takes 32 queries, and blockIdx.y strides over tiles of targets.
// Exact: integer atomics give the same sums in any order.
__global__ void __launch_bounds__(threads)
    swap_kernel(const __grid_constant__ Rows rows, const __grid_constant__ Pairs pairs,
                const __grid_constant__ SwapGains swaps, SwapSums sums) {
  Stage& stage = *shared_memory<Stage>();
  const std::int64_t first_query = std::int64_t{blockIdx.x} * side;
  const std::int64_t query = first_query + lane_in_warp();
  const std::int64_t first = std::int64_t{blockIdx.y} * side;
  std::int64_t gain = 0;
  for (std::int64_t start = first; start < pairs.targets.count;
       start += std::int64_t{gridDim.y} * side) {
    Distances distances;
    measure_tile(rows, pairs, first_query, start, start > first, stage, distances);
#pragma unroll
    for (int i = 0; i < thread_targets; ++i) {
      const std::int64_t target = start + own_target(i);
      if (target >= pairs.targets.count || query >= pairs.queries.count) continue;
      const SwapGains::Costs costs = swaps.costs(target, rows.weight(pairs.targets[target]));
      if (swaps.kept != nullptr) swaps.kept[target * SwapGains::few + query] = distances[i];
      const double cost = costs.at(distances[i]);
      gain += costs.gain(cost);
      if (swaps.k == 0) continue;
      const std::int64_t removal = costs.loss(costs.orphaned);
      add_unless_zero(sums.spared(swaps.owners[target], query), removal - costs.loss(cost));
      if (query == 0) add_unless_zero(sums.removal(swaps.owners[target]), removal);
    }
  }
  if (query < pairs.queries.count) add_unless_zero(sums.gain(query), gain);
}

__global__ void conclude_kernel(SwapGains swaps, SwapSums sums) {
  for (std::int64_t query = thread_in_grid(); query < sums.queries; query += threads_in_grid()) {
    swaps.conclude(query, *sums.gain(query), [&](std::int32_t center) {
      return *sums.removal(center) - *sums.spared(center, query);
    });
  }
}

class Launcher {
 public:
  Launcher(Device& device, const Rows& rows, const PairReduce& call,
           DeviceArray<std::int64_t>& scratch)
      : device_(device), rows_(rows), call_(call), scratch_(scratch) {}

  template <class Fold>
  bool operator()(const Fold& fold) const {
    // Enough to fill the card, and otherwise short enough to be stopped promptly.
    constexpr std::int64_t launch_work = std::int64_t{1} << 39;
    const std::int64_t wave =
        side * device_.resident_blocks(fold_kernel<Fold>, threads, sizeof(Stage));
    const std::int64_t query_work = call_.pairs.targets.count * (rows_.d + 16);
    return in_slices(wave * ceil_div(launch_work / wave, query_work), [&](std::int64_t first,
                                                                          std::int64_t count) {
      launch(fold_kernel<Fold>, static_cast<unsigned>(ceil_div(count, side)), threads,
             sizeof(Stage), device_.stream(), rows_, call_.pairs, fold, first);
    });
  }

  bool operator()(const SwapGains& swaps) const {
    const std::int64_t resident = device_.resident_blocks(swap_kernel, threads, sizeof(Stage));
    const std::int64_t slice = std::clamp<std::int64_t>((1 << 21) / (swaps.k + 1), side, 4096);
    return in_slices(slice, [&](std::int64_t first, std::int64_t count) {
      Pairs pairs = call_.pairs;
      pairs.queries = pairs.queries.slice(first, count);
      SwapGains theirs = swaps;
      theirs.gains += first;
      theirs.leaving += first;
      SwapSums sums{nullptr, count, swaps.k};
      sums.words = scratch_.reserve(device_, sums.size());
      device_.fill(sums.words, 0, sums.size() * std::int64_t{sizeof(std::int64_t)});
      const std::int64_t across = ceil_div(count, side);
      const std::int64_t down =
          std::min({ceil_div(pairs.targets.count, side), ceil_div(resident, across), max_grid_y});
      launch(swap_kernel, dim3(across, down), threads, sizeof(Stage), device_.stream(), rows_,
             pairs, theirs, sums);
      launch(conclude_kernel, device_.blocks_for(count, warp_size), warp_size, 0, device_.stream(),
             theirs, sums);
    });
  }

 private:
  template <class Queue>
  bool in_slices(std::int64_t slice, Queue queue) const {
    const std::int64_t queries = call_.pairs.queries.count;
    for (std::int64_t first = 0; first < queries; first += slice) {
      if (first > 0 && call_.proceed) {
        check(cudaStreamSynchronize(device_.stream()), "measuring pairs of rows");
      }
      if (!call_.goes_on(first, queries)) return false;
      queue(first, std::min(slice, queries - first));
    }
    return true;
  }

  Device& device_;
  const Rows& rows_;
  const PairReduce& call_;
  DeviceArray<std::int64_t>& scratch_;
};

}  // namespace

bool reduce_pairs(Device& device, const Rows& rows, const PairReduce& call,
                  DeviceArray<std::int64_t>& scratch) {
  return std::visit(Launcher{device, rows, call, scratch}, call.reduction);
}

}  // namespace covey::cuda
