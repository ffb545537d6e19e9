#include "kernels/cpu/pair_reducer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/cpu/tile_walker.hpp"

namespace covey::cpu {
namespace {

using Kind = Dissimilarity::Kind;

/// In units of one feature of one pair: the least worth handing to a thread, and what a thread
/// does between two calls of `proceed`.
constexpr std::int64_t least_task = 1 << 19;
constexpr std::int64_t between_looks = std::int64_t{1} << 31;

}  // namespace

class PairReducer::State {
 public:
  State(Backend& backend, const Workers& workers, std::string_view instructions)
      : backend_(backend),
        rows_(workers.rows()),
        threads_(workers.threads()),
        kernels_(pair_kernels(instructions)) {
    for (int worker = 0; worker < workers.count(); ++worker) {
      workers_.push_back({{backend, workers.task(0, 0, worker), kernels_}});
    }
  }

  bool run(const PairReduce& call) {
    for (Worker& worker : workers_) worker.walker.reserve(call.pairs);
    return std::visit([&](const auto& reduction) { return reduce(call, reduction); },
                      call.reduction);
  }

 private:
  struct alignas(64) Worker {
    TileWalker walker;
    /// The chunk of queries that it holds, as counted by `chunks_`.
    std::int64_t chunk = -1;
    /// For swaps, [1 + k, queries]: the gains, and then each centre's losses.
    Buffer<std::int64_t> sums;
  };

  std::int64_t pair_work(const Pairs& pairs) const {
    return 16 + (pairs.metric.kind == Kind::given ? 0 : rows_.d);
  }

  /// Products pay once there are a few features.
  bool takes_products(const Pairs& pairs) const {
    return rows_.d >= 6 &&
           (pairs.metric.kind == Kind::squared || pairs.metric.kind == Kind::euclidean);
  }

  /// Where each query has a line of a given matrix to itself, only a few lines stay in cache.
  std::int64_t longest_chunk(const Pairs& pairs) const {
    const std::int64_t stride = pairs.queries_are_columns ? rows_.column_stride : rows_.row_stride;
    return pairs.metric.kind == Kind::given && stride != 1 ? query_multiple : chunk_queries;
  }

  template <class Fold>
  bool reduce(const PairReduce& call, const Fold& fold) {
    if constexpr (std::is_same_v<Fold, GroupSums>) {
      const std::vector<std::int64_t> starts = block_starts(call.pairs, fold);
      const bool fills_tiles = 24 * std::ssize(starts) <= call.pairs.targets.count;
      if (fills_tiles && call.pairs.metric.kind != Kind::given) {
        return sum_both_ways(call, fold, starts);
      }
    }
    const Pairs& pairs = call.pairs;
    const std::int64_t queries = pairs.queries.count;
    const std::int64_t query_work = (pairs.targets.count + 4) * pair_work(pairs);
    const std::int64_t shared =
        std::max(queries / (4L * threads_.count()), least_task / query_work);
    const std::int64_t chunk =
        std::clamp(round_up(shared, query_multiple), query_multiple, longest_chunk(pairs));
    const std::int64_t grain = chunk * ceil_div(least_task, chunk * query_work);
    const std::int64_t slice =
        grain * threads_.count() * ceil_div(between_looks / grain + 1, query_work);
    for (std::int64_t done = 0; done < queries; done += slice) {
      if (!call.goes_on(done, queries)) return false;
      threads_.for_ranges(std::min(slice, queries - done), grain,
                          [&](std::int64_t begin, std::int64_t end, int worker) {
                            for (std::int64_t at = begin; at < end; at += chunk) {
                              fold_chunk(call, fold, workers_[worker].walker, done + at,
                                         std::min(chunk, end - at));
                            }
                          });
    }
    return true;
  }

  template <class Fold>
  void fold_chunk(const PairReduce& call, const Fold& fold, TileWalker& walker, std::int64_t first,
                  std::int64_t count) const {
    alignas(64) std::array<double, chunk_queries> running{};
    for (std::int64_t q = 0; q < count; ++q) running[q] = fold.open(first + q);
    walker.choose(call.pairs, first, count, TileArithmetic::exact);
    walker.walk(0, call.pairs.targets.count, [&](const Tile& tile) {
      kernels_.fold(rows_, call, tile, &running[tile.first_query - first]);
    });
  }

  /// Cuts each group into blocks of at most a chunk. The last element is the end of the list.
  static std::vector<std::int64_t> block_starts(const Pairs& pairs, const GroupSums& sums) {
    std::vector<std::int64_t> starts{0};
    for (std::int64_t place = 0; place < pairs.targets.count; ++place) {
      if (sums.ends_run(place, pairs.targets.count) || place + 1 - starts.back() == chunk_queries) {
        starts.push_back(place + 1);
      }
    }
    return starts;
  }

  /// Measures each pair once. Block after block meets itself and all later ones, which the workers
  /// share out: no sum has two writers, so the order of additions is fixed.
  bool sum_both_ways(const PairReduce& call, const GroupSums& sums,
                     const std::vector<std::int64_t>& starts) {
    const Pairs& pairs = call.pairs;
    const std::int64_t n = pairs.targets.count;
    const std::int64_t blocks = std::ssize(starts) - 1;
    const TileArithmetic arithmetic =
        takes_products(pairs) ? TileArithmetic::products : TileArithmetic::exact;
    const Buffer<double> weights{backend_, n};
    // Each later row's sum over the group in hand, and that of each row in hand over each block.
    const Buffer<double> of_later{backend_, n};
    const Buffer<double> by_block{backend_, blocks * chunk_queries};
    for (std::int64_t place = 0; place < n; ++place) {
      weights.data()[place] = GroupSums::weight(rows_, pairs.targets, place);
      of_later.data()[place] = sums.open(place);
    }

    for (std::int64_t block = 0; block < blocks; ++block) {
      const std::int64_t first = starts[block];
      const std::int64_t count = starts[block + 1] - first;
      if (!call.goes_on(first * (2 * n - first), n * n)) return false;
      alignas(64) std::array<double, chunk_queries> own_weights{};
      std::copy_n(weights.data() + first, count, own_weights.begin());
      // Its rows have now met all earlier blocks of their group.
      for (std::int64_t q = first; q < first + count; ++q) sums.close(q, q, of_later.data()[q]);
      const auto meet = [&](std::int64_t other, Worker& worker) {
        if (std::exchange(worker.chunk, chunks_) != chunks_) {
          worker.walker.choose(pairs, first, count, arithmetic);
        }
        double* const of_queries = by_block.data() + other * chunk_queries;
        std::fill_n(of_queries, chunk_queries, 0);
        worker.walker.walk(starts[other], starts[other + 1], [&](const Tile& tile) {
          const std::int64_t offset = tile.first_query - first;
          kernels_.add_both_ways(tile, &own_weights[offset], weights.data() + tile.first_target,
                                 of_queries + offset, of_later.data() + tile.first_target);
        });
      };
      ++chunks_;
      threads_.for_ranges(blocks - block,
                          ceil_div(least_task, count * n / blocks * pair_work(pairs)),
                          [&](std::int64_t begin, std::int64_t end, int worker) {
                            for (std::int64_t i = begin; i < end; ++i) {
                              meet(block + i, workers_[worker]);
                            }
                          });
      close_block(sums, starts, block, by_block.data(), of_later.data());
    }
    return true;
  }

  static void close_block(const GroupSums& sums, const std::vector<std::int64_t>& starts,
                          std::int64_t block, const double* by_block, double* of_later) {
    const std::int64_t n = starts.back();
    const std::int64_t first = starts[block];
    const std::int64_t end = starts[block + 1];
    std::array<double, chunk_queries> running{};
    for (std::int64_t other = block; other + 1 < std::ssize(starts); ++other) {
      for (std::int64_t q = 0; q < chunk_queries; ++q) {
        running[q] += by_block[other * chunk_queries + q];
      }
      const std::int64_t last = starts[other + 1] - 1;
      if (!sums.ends_run(last, n)) continue;
      for (std::int64_t q = first; q < end; ++q) sums.close(q, last, running[q - first]);
    }
    if (!sums.ends_run(end - 1, n)) return;
    for (std::int64_t later = end; later < n; ++later) sums.close(later, first, of_later[later]);
  }

  /// Most queries gain nothing. Gains only grow as distances shrink, so one that gains nothing at
  /// its floors is settled, and only the others are priced exactly.
  bool reduce(const PairReduce& call, const SwapGains& swaps) {
    const Pairs& pairs = call.pairs;
    // A worker's sums should stay in its cache.
    const std::int64_t chunk =
        std::clamp((1 << 18) / (swaps.k + 1) / query_multiple * query_multiple, query_multiple,
                   longest_chunk(pairs));
    for (Worker& worker : workers_) {
      const std::int64_t size = (2 + swaps.k) * chunk;
      if (worker.sums.size() < size) worker.sums = {backend_, size};
    }
    for (std::int64_t first = 0; first < pairs.queries.count; first += chunk) {
      if (!call.goes_on(first, pairs.queries.count)) return false;
      Pairs some = pairs;
      some.queries = pairs.queries.slice(first, chunk);
      SwapGains theirs = swaps;
      theirs.gains += first;
      theirs.leaving += first;
      const bool may_screen =
          swaps.k > 0 && takes_products(pairs) && some.queries.count >= tile_queries / 2;
      if (may_screen && --screen_rests_ < 0) {
        price(some, theirs, TileArithmetic::floors);
        settle(some, theirs);
      } else {
        price(some, theirs, TileArithmetic::exact);
      }
    }
    return true;
  }

  void settle(Pairs pairs, const SwapGains& swaps) {
    std::array<std::int64_t, chunk_queries> places{};
    std::array<std::int64_t, chunk_queries> numbers{};
    const std::int64_t screened = pairs.queries.count;
    std::int64_t open = 0;
    for (std::int64_t q = 0; q < screened; ++q) {
      if (swaps.gains[q] == 0) continue;
      places[open] = q;
      numbers[open++] = pairs.queries[q];
    }
    if (open == 0) return;
    std::array<std::int64_t, chunk_queries> gains{};
    std::array<std::int32_t, chunk_queries> leaving{};
    SwapGains exactly = swaps;
    exactly.gains = gains.data();
    exactly.leaving = leaving.data();
    pairs.queries = {numbers.data(), open};
    price(pairs, exactly, TileArithmetic::exact);
    const std::int64_t in_vain = std::count(gains.begin(), gains.begin() + open, 0);
    if (2 * in_vain > screened) screen_rests_ = 8;
    for (std::int64_t i = 0; i < open; ++i) {
      swaps.gains[places[i]] = gains[i];
      swaps.leaving[places[i]] = leaving[i];
    }
  }

  /// For one chunk of queries, whose targets the workers share out.
  void price(const Pairs& pairs, const SwapGains& swaps, TileArithmetic arithmetic) {
    const std::int64_t count = pairs.queries.count;
    const std::int64_t stride = round_up(count, query_multiple);
    const std::int64_t size = (1 + std::max<std::int64_t>(swaps.k, 1)) * stride;
    const std::int64_t grain =
        round_up(ceil_div(least_task, stride * pair_work(pairs)), tile_targets);
    ++chunks_;
    threads_.for_ranges(
        pairs.targets.count, grain, [&](std::int64_t begin, std::int64_t end, int number) {
          Worker& worker = workers_[number];
          if (std::exchange(worker.chunk, chunks_) != chunks_) {
            worker.walker.choose(pairs, 0, count, arithmetic);
            std::fill_n(worker.sums.data(), size, 0);
          }
          worker.walker.walk(begin, end, [&](const Tile& tile) {
            std::int64_t* const gains = worker.sums.data() + tile.first_query;
            kernels_.add_swaps(rows_, pairs.targets, swaps, tile, gains, gains + stride, stride);
          });
        });

    std::int64_t* total = nullptr;
    for (const Worker& worker : workers_) {
      if (worker.chunk != chunks_) continue;
      if (total == nullptr) {
        total = worker.sums.data();
        continue;
      }
      for (std::int64_t i = 0; i < size; i += stride) {
        std::transform(total + i, total + i + count, worker.sums.data() + i, total + i,
                       std::plus{});
      }
    }
    for (std::int64_t q = 0; total != nullptr && q < count; ++q) {
      swaps.conclude(q, total[q],
                     [&](std::int32_t center) { return total[(1 + center) * stride + q]; });
    }
  }

  Backend& backend_;
  const Rows& rows_;
  const Threads& threads_;
  PairKernels kernels_;
  std::vector<Worker> workers_;
  std::int64_t chunks_ = 0;
  /// The chunks for which the screen stays off, after one in which it settled too little.
  std::int64_t screen_rests_ = 0;
};

PairReducer::PairReducer(Backend& backend, const Workers& workers, std::string_view instructions)
    : state_(std::make_unique<State>(backend, workers, instructions)) {}

PairReducer::~PairReducer() = default;

bool PairReducer::run(const PairReduce& call) {
  return state_->run(call);
}

}  // namespace covey::cpu
