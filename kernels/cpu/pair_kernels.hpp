// The vectorised parts of PairReduce: making tiles of distances, and folding them.
#pragma once

#include <string_view>

#include "kernels/cpu/task.hpp"
#include "kernels/pair_reduce.hpp"

namespace covey::cpu {

/// A tile fits the first cache. Queries lie across lanes, so a fold needs no sums within a vector.
inline constexpr std::int64_t tile_queries = 64;
inline constexpr std::int64_t tile_targets = 48;
/// A tile has values for a multiple of this many queries; those past its own are finite.
inline constexpr std::int64_t query_multiple = 8;

enum class TileArithmetic : std::uint8_t {
  exact,
  /// |x|^2 + |y|^2 - 2 x.y in float64, to GroupSums::tolerance. For squared and Euclidean only.
  products,
  /// The same of rows rounded to int16, and lowered so that it is never above the exact distance.
  floors,
};

struct TileRule {
  Dissimilarity::Kind kind = Dissimilarity::Kind::squared;
  TileArithmetic arithmetic = TileArithmetic::exact;
  std::int64_t d = 0;
  /// Unless the arithmetic is exact, values are taken as (value - origin) x scale.
  const double* origin = nullptr;
  double scale = 1;
};

/// Rows in a rule's terms. For floors, the values are pairs of int16, and the room for
/// `tile_queries` norms holds two floats a row.
struct PackedBlock {
  double* values = nullptr;
  double* norms = nullptr;
  RowSet rows;
};

struct Tile {
  /// [targets, tile_queries]
  const double* values;
  /// Places in the lists.
  std::int64_t first_query;
  std::int64_t queries;
  std::int64_t first_target;
  std::int64_t targets;
};

struct PairKernels {
  /// Lays the block's rows end to end, and repeats the last until there are `padded`.
  void (*load)(const Task&, const TileRule&, const PackedBlock& out, std::int64_t padded);
  /// Lays at most `tile_queries` rows across lanes. `spare` has room for `max_lanes` rows.
  void (*load_across)(const Task&, const TileRule&, const PackedBlock& out, double* spare);
  /// Takes targets that are padded to a multiple of 6.
  void (*measure)(const Rows&, const TileRule&, const PackedBlock& queries,
                  const PackedBlock& targets, double* tile);
  /// Reads a tile of a given matrix, and starts to fetch what the targets `next` will need.
  void (*read_given)(const Rows&, const Pairs&, const RowSet& next, double* tile);

  /// `running` is for the tile's queries.
  void (*fold)(const Rows&, const PairReduce&, const Tile&, double* running);
  /// Adds to gains[query] and losses[centre x stride + query], for the tile's queries.
  void (*add_swaps)(const Rows&, const RowSet& targets, const SwapGains&, const Tile&,
                    std::int64_t* gains, std::int64_t* losses, std::int64_t stride);
  /// Adds weight x distance to the sums of the tile's queries and of its targets.
  void (*add_both_ways)(const Tile&, const double* query_weights, const double* target_weights,
                        double* query_sums, double* target_sums);
};

/// `instructions` is that of some Kernels.
PairKernels pair_kernels(std::string_view instructions);

}  // namespace covey::cpu
