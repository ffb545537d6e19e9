#include "host/methods/metrics/ordered_features.hpp"

#include <algorithm>
#include <cmath>

namespace covey {
namespace {

class Cutter {
 public:
  /// A piece costs k sums, and a search reads one piece and all the sums of its cluster.
  Cutter(std::int64_t rows, std::int64_t k)
      : least_uniform_(4 * k),
        piece_rows_(
            std::max({std::int64_t{256}, 8 * k, static_cast<std::int64_t>(std::sqrt(rows))})) {}

  std::int64_t piece_rows() const { return piece_rows_; }
  const std::vector<Piece>& pieces() const { return pieces_; }

  void cut_evenly(std::int64_t begin, std::int64_t end, bool is_uniform = false) {
    for (; begin < end; begin += piece_rows_) {
      pieces_.push_back(
          {begin, std::min(begin + piece_rows_, end), is_uniform, begin + piece_rows_ < end});
    }
  }

  /// A common value gets pieces of its own, and rare ones share.
  void cut_between_values(std::int64_t offset, const SortedColumn& column) {
    std::int64_t open = offset;
    std::int64_t begin = offset;
    const auto close_shared = [&](std::int64_t end) {
      if (open < end) pieces_.push_back({std::exchange(open, end), end, false, false});
    };
    for (const std::int32_t value_end : column.ends) {
      const std::int64_t end = offset + value_end;
      if (end - begin >= least_uniform_) {
        close_shared(begin);
        cut_evenly(begin, open = end, /*is_uniform=*/true);
      } else if (end - open >= piece_rows_) {
        close_shared(end);
      }
      begin = end;
    }
    close_shared(begin);
  }

 private:
  std::int64_t least_uniform_;
  std::int64_t piece_rows_;
  std::vector<Piece> pieces_;
};

}  // namespace

OrderedFeatures::OrderedFeatures(Engine& engine, std::span<const Statistic> statistics,
                                 std::int64_t k,
                                 const std::function<void(const SortedColumn&)>& visit) {
  const Rows& rows = engine.rows();
  std::vector<FeaturePlan> plans;
  std::vector<std::int64_t> means;
  std::vector<std::int64_t> sorted;
  for (std::int64_t f = 0; f < rows.d; ++f) {
    plans.push_back({statistics[f], std::ssize(means), 0});
    (statistics[f] == Statistic::mean ? means : sorted).push_back(f);
  }
  order_ = engine.allocate<std::int32_t>(std::ssize(sorted) * rows.n);
  Cutter cutter{rows.n, k};
  std::int64_t offset = 0;
  for_sorted_columns(
      engine, sorted, /*may_stop=*/true, [&](std::int64_t f, const SortedColumn& column) {
        engine.upload(order_.data() + offset, column.rows.data(), std::ssize(column.rows));
        plans[f].first = std::ssize(cutter.pieces());
        if (statistics[f] == Statistic::median) {
          cutter.cut_evenly(offset, offset + std::ssize(column.rows));
        } else {
          cutter.cut_between_values(offset, column);
        }
        plans[f].end = std::ssize(cutter.pieces());
        offset += std::ssize(column.rows);
        if (visit) visit(column);
      });
  pieces_ = engine.upload(cutter.pieces());
  plans_ = engine.upload(plans);
  mean_features_ = engine.upload(means);
  rows_ = {.rows = rows,
           .order = order_.data(),
           .pieces = pieces_.data(),
           .piece_count = pieces_.size(),
           .piece_rows = cutter.piece_rows(),
           .plans = plans_.data(),
           .grid = engine.sum_layout().weight_grid};
}

}  // namespace covey
