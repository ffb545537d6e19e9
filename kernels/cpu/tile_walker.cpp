#include "kernels/cpu/tile_walker.hpp"

#include <algorithm>
#include <cmath>

namespace covey::cpu {

void TileWalker::reserve(const Pairs& pairs) {
  const auto grow = [&](Buffer<double>& buffer, std::int64_t size) {
    if (size <= buffer.size()) return;
    buffer = {};
    buffer = {backend_, size};
    std::fill_n(buffer.data(), size, 0);
  };
  grow(tile_, tile_targets * tile_queries);
  if (pairs.metric.kind == Dissimilarity::Kind::given) return;
  const std::int64_t d = task_.rows.d;
  // A tile of rounded rows fits in half a tile of doubles. Vector stores run past a row's end.
  grow(queries_, std::min(round_up(pairs.queries.count, tile_queries / 2), chunk_queries) * d);
  grow(targets_, std::clamp<std::int64_t>(round_up(pairs.targets.count, 6), 12, tile_targets) * d +
                     max_lanes);
  grow(origin_, d + max_lanes);
}

void TileWalker::choose(const Pairs& pairs, std::int64_t first, std::int64_t count,
                        TileArithmetic arithmetic) {
  pairs_ = pairs;
  first_ = first;
  chosen_ = pairs.queries.slice(first, count);
  rule_ = {.kind = pairs.metric.kind, .d = task_.rows.d};
  if (rule_.kind == Dissimilarity::Kind::given) return;
  if (arithmetic != TileArithmetic::exact) center_on_queries();
  rule_.arithmetic = arithmetic;
  if (arithmetic != TileArithmetic::floors) rule_.scale = 1;
  for (std::int64_t offset = 0; offset < chosen_.count; offset += tile_queries) {
    kernels_.load_across(task_, rule_, query_block(offset), targets_.data());
  }
}

/// The nearer rows are to the origin, the less of a product cancels. The scale brings every
/// query within 1 of it.
void TileWalker::center_on_queries() {
  const std::int64_t d = rule_.d;
  double* const origin = origin_.data();
  const double* const row = targets_.data();
  std::fill_n(origin, d, 0);
  for (std::int64_t i = 0; i < chosen_.count; ++i) {
    kernels_.load(task_, rule_, {targets_.data(), target_norms_.data(), chosen_.slice(i, 1)}, 1);
    for (std::int64_t f = 0; f < d; ++f) origin[f] += row[f];
  }
  for (std::int64_t f = 0; f < d; ++f) origin[f] /= static_cast<double>(chosen_.count);

  rule_.origin = origin;
  rule_.arithmetic = TileArithmetic::products;
  double farthest = 0x1p-800;
  for (std::int64_t i = 0; i < chosen_.count; ++i) {
    kernels_.load(task_, rule_, {targets_.data(), target_norms_.data(), chosen_.slice(i, 1)}, 1);
    farthest = std::max(farthest, target_norms_[0]);
  }
  rule_.scale = std::ldexp(1, -std::ilogb(std::sqrt(farthest)) - 1);
}

PackedBlock TileWalker::query_block(std::int64_t offset) {
  const bool is_rounded = rule_.arithmetic == TileArithmetic::floors;
  const std::int64_t start = is_rounded ? offset / 2 * ceil_div(rule_.d, 2) : offset * rule_.d;
  return {queries_.data() + start, &query_norms_[offset], chosen_.slice(offset, tile_queries)};
}

void TileWalker::walk(std::int64_t begin, std::int64_t end,
                      const std::function<void(const Tile&)>& visit) {
  const bool is_given = rule_.kind == Dissimilarity::Kind::given;
  for (std::int64_t first = begin; first < end; first += tile_targets) {
    const PackedBlock targets{targets_.data(), target_norms_.data(),
                              pairs_.targets.slice(first, std::min(tile_targets, end - first))};
    const std::int64_t count = targets.rows.count;
    if (!is_given) kernels_.load(task_, rule_, targets, round_up(count, 6));
    for (std::int64_t offset = 0; offset < chosen_.count; offset += tile_queries) {
      const RowSet queries = chosen_.slice(offset, tile_queries);
      if (is_given) {
        kernels_.read_given(task_.rows,
                            {pairs_.metric, queries, targets.rows, pairs_.queries_are_columns},
                            pairs_.targets.slice(first + count, tile_targets), tile_.data());
      } else {
        kernels_.measure(task_.rows, rule_, query_block(offset), targets, tile_.data());
      }
      visit({tile_.data(), first_ + offset, queries.count, first, count});
    }
  }
}

}  // namespace covey::cpu
