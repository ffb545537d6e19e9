#pragma once

#include <array>
#include <functional>

#include "kernels/cpu/pair_kernels.hpp"

namespace covey::cpu {

/// The most queries that meet a block of targets while it is loaded.
inline constexpr std::int64_t chunk_queries = 4 * tile_queries;

/// One worker's way through the tiles between a chunk of queries and any number of targets.
class TileWalker {
 public:
  /// `task` lends its rows and scratch memory. `kernels` must outlive this.
  TileWalker(Backend& backend, const Task& task, const PairKernels& kernels)
      : backend_(backend), task_(task), kernels_(kernels) {}

  /// Makes room for calls with these pairs. One thread at a time may do so, for all walkers.
  void reserve(const Pairs& pairs);

  /// Takes the queries at places [first, first + count), at most `chunk_queries`.
  void choose(const Pairs& pairs, std::int64_t first, std::int64_t count,
              TileArithmetic arithmetic);

  /// Visits tiles that cover the targets at places [begin, end), in order for each query.
  void walk(std::int64_t begin, std::int64_t end, const std::function<void(const Tile&)>& visit);

 private:
  void center_on_queries();
  PackedBlock query_block(std::int64_t offset);

  Backend& backend_;
  Task task_;
  const PairKernels& kernels_;
  Pairs pairs_;
  std::int64_t first_ = 0;
  RowSet chosen_;
  TileRule rule_;
  Buffer<double> queries_;
  Buffer<double> targets_;
  Buffer<double> origin_;
  Buffer<double> tile_;
  std::array<double, chunk_queries> query_norms_{};
  std::array<double, tile_queries> target_norms_{};
};

}  // namespace covey::cpu
