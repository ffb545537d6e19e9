#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "covey/covey.hpp"
#include "host/api/model_checks.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/metrics/model_costs.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/tiles.hpp"
#include "kernels/steps/membership_steps.hpp"

namespace covey {
namespace {

bool are_few(const Model& model, const MatrixView& rows, const Compute& compute) {
  const bool on_cpu = rows.gpu < 0 && (compute.device == "auto" || compute.device == "cpu");
  return on_cpu && compute.threads >= 0 && compute.memory_limit == 0 && model.priors.empty() &&
         !rows.is_sparse() &&
         (rows.rows <= 2 || products_a_pass(model.centers.rows(), rows.rows, rows.cols) <= 4096);
}

/// Follows the definition of a label, which for a few rows takes less time than making a back end.
/// Gives nothing where a row needs the engine's refusal or warning.
template <class T>
std::optional<Prediction> nearest_by_definition(const Model& model, const MatrixView& view) {
  const PreparedRows data{checked(view, model), {}, model.scaling, model.metric, Threads{1}};
  if (!data.is_squared() || !data.directionless().empty()) return std::nullopt;
  const Rows& rows = data.rows();
  Prediction found{Array<std::int32_t>(rows.n), Array<double>(rows.n), "cpu"};
  std::vector<double> values(rows.d);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    for (std::int64_t f = 0; f < rows.d; ++f) {
      values[f] = rows.at(row, f);
      if (!(std::abs(values[f]) <= max_magnitude)) return std::nullopt;
    }
    std::pair<double, std::int32_t> best{unbounded, 0};
    for (std::int32_t c = 0; c < model.centers.rows(); ++c) {
      const T* const center = model.centers.data<T>() + c * rows.d;
      best = std::min(best, {squared_distance(values, center, rows.d), c});
    }
    found.labels[row] = best.second;
    found.distances[row] = data.reported_distance(best.first);
  }
  return found;
}

/// A model's centres beside new rows on one device.
class Predictor {
 public:
  Predictor(const Model& model, const MatrixView& rows, const Compute& compute)
      : model_(model),
        threads_(compute.threads),
        data_(checked(rows, model), {}, model.scaling, model.metric, threads_),
        engine_(choose_backend(compute, job_of_passes(1, model.centers.rows(), rows)), data_,
                compute),
        k_(model.centers.rows()),
        penalties_(penalties_of(model.priors, model.fuzziness, k_)) {
    host_centers_ = to_doubles(model.centers);
    values_ = engine_.upload(host_centers_);
    centers_ = {values_.data(), {1, k_, rows.cols}};
    if (data_.is_squared()) engine_.reserve({.shape = centers_.shape});
  }

  Prediction nearest(std::int64_t top) {
    Prediction found = top == 1 ? nearest_one() : nearest_few(top);
    report_distances(data_, found.distances, 0, top);
    for (const std::int64_t row : data_.directionless()) {
      std::iota(&found.labels[row * top], &found.labels[row * top] + top, 0);
    }
    found.device = engine_.device();
    found.warnings = engine_.warnings();
    return found;
  }

  void stream_distances(const BlockSink& sink) {
    for_blocks([&](std::int64_t first, std::span<double> block) {
      threads_.for_ranges(std::ssize(block) / k_, ceil_div(65536, k_),
                          [&](std::int64_t begin, std::int64_t end, int) {
                            report_distances(data_, block.subspan(begin * k_, (end - begin) * k_),
                                             first + begin, k_);
                          });
      sink(first, {block.data(), std::ssize(block) / k_, k_});
    });
  }

  void stream_memberships(const BlockSink& sink) {
    auto zero_row = data_.directionless().begin();
    const auto hand_on = [&](std::int64_t first, std::span<double> block) {
      const std::int64_t count = std::ssize(block) / k_;
      for (; zero_row != data_.directionless().end() && *zero_row < first + count; ++zero_row) {
        belong_to(block.subspan((*zero_row - first) * k_, k_), 0);
      }
      sink(first, {block.data(), count, k_});
    };
    if (model_.fuzziness > 0) {
      for_blocks(hand_on, /*as_memberships=*/true);
    } else if (model_.rough_threshold > 0) {
      for_blocks([&](std::int64_t first, std::span<double> block) {
        for (std::size_t at = 0; at < block.size(); at += k_) share_roughly(block.subspan(at, k_));
        hand_on(first, block);
      });
    } else {
      for_blocks_of_labels(hand_on);
    }
  }

 private:
  static void belong_to(std::span<double> row, std::int32_t label) {
    std::ranges::fill(row, 0);
    row[label] = 1;
  }

  /// From squared distances to equal shares of the centres within the threshold.
  void share_roughly(std::span<double> row) const {
    const double limit = model_.rough_threshold * std::sqrt(std::ranges::min(row));
    for (double& value : row) value = std::sqrt(value) <= limit ? 1 : 0;
    const double members = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& value : row) value /= members;
  }

  template <class Visit>
  void for_blocks_of_labels(Visit visit) {
    const Array<std::int32_t> labels =
        data_.is_squared() ? engine_.on_host(label_rows(engine_, centers_)) : nearest_one().labels;
    const std::int64_t n = data_.rows().n;
    const std::int64_t block_rows = std::min(n, ceil_div(1 << 20, k_));
    std::vector<double> block(block_rows * k_);
    for (std::int64_t first = 0; first < n; first += block_rows) {
      const std::int64_t count = std::min(block_rows, n - first);
      for (std::int64_t i = 0; i < count; ++i)
        belong_to(std::span{block}.subspan(i * k_, k_), labels[first + i]);
      visit(first, std::span{block}.first(count * k_));
      engine_.report({.stage = "memberships", .done = first + count, .total = n});
    }
  }

  /// Calls visit(first row, dissimilarities or else memberships) for blocks that cover the rows.
  template <class Visit>
  void for_blocks(Visit visit, bool as_memberships = false) {
    const auto take = [&](std::int64_t first, const DistanceTile& tile,
                          const Buffer<double>& values) {
      if (as_memberships) {
        engine_.for_each({steps::ShareOut{tile, {SoftKind::fuzzy, model_.fuzziness}}});
      }
      const Array<double> block = engine_.on_host(values);
      visit(first, std::span{block}.first(tile.count * k_));
    };
    // A rough model's sets are told apart by exact distances.
    if (data_.is_squared() && model_.rough_threshold == 0) {
      for_tiles(engine_, centers_, engine_.upload(penalties_), take);
    } else {
      ModelCosts{engine_, model_}.for_tiles(take);
    }
  }

  Prediction nearest_one() {
    if (!data_.is_squared()) {
      const Partition partition = ModelCosts{engine_, model_}.partition();
      return {.labels = partition.labels, .distances = partition.distances};
    }
    const auto labels = label_rows(engine_, centers_, model_.priors, model_.fuzziness);
    const Partition partition = best_partition(engine_, centers_, labels, /*with_distances=*/true);
    return {.labels = partition.labels, .distances = partition.distances};
  }

  Prediction nearest_few(std::int64_t top) {
    const std::int64_t n = data_.rows().n;
    Prediction found{.labels = Array<std::int32_t>(n * top), .distances = Array<double>(n * top)};
    const std::int64_t most_fetched = ceil_div(1 << 22, data_.rows().d);
    for_blocks([&](std::int64_t first, std::span<double> block) {
      const std::int64_t count = std::ssize(block) / k_;
      for (std::int64_t done = 0; done < count; done += most_fetched) {
        std::vector<std::int64_t> numbers(std::min(most_fetched, count - done));
        std::iota(numbers.begin(), numbers.end(), first + done);
        rank_rows(engine_.fetch(std::move(numbers)), block.subspan(done * k_), top, found);
      }
    });
    return found;
  }

  void rank_rows(const FetchedRows& rows, std::span<const double> rough, std::int64_t top,
                 Prediction& found) const {
    threads_.for_ranges(
        rows.size(), ceil_div(16384, k_), [&](std::int64_t begin, std::int64_t end, int) {
          Ranking ranking;
          for (std::int64_t i = begin; i < end; ++i) {
            rank(rows[i], rough.subspan(i * k_, k_), top, ranking);
            for (std::int64_t place = 0, at = rows.number(i) * top; place < top; ++place, ++at) {
              std::tie(found.distances[at], found.labels[at]) = ranking[place];
            }
          }
        });
  }

  using Ranking = std::vector<std::pair<double, std::int32_t>>;

  /// Orders exactly the centres that the rough distances allow among a row's nearest.
  void rank(FetchedRows::Row row, std::span<const double> rough, std::int64_t top,
            Ranking& ranking) const {
    ranking.clear();
    for (std::int32_t c = 0; c < k_; ++c) ranking.emplace_back(rough[c] * penalties_[c], c);
    std::nth_element(ranking.begin(), ranking.begin() + top - 1, ranking.end());
    const double limit = ranking[top - 1].first * (1 + 4 * Pairwise::tolerance);
    std::erase_if(ranking, [&](const auto& entry) { return entry.first > limit; });
    const std::int64_t d = data_.rows().d;
    // Those of sparse rows, and of other metrics, are exact already.
    const bool are_rough = data_.is_squared() && !data_.rows().is_sparse();
    for (auto& [distance, c] : ranking) {
      if (are_rough) distance = squared_distance(row, &host_centers_[c * d], d);
    }
    std::ranges::sort(ranking, {}, [&](const auto& entry) {
      return std::pair{entry.first * penalties_[entry.second], entry.second};
    });
  }

  const Model& model_;
  Threads threads_;
  PreparedRows data_;
  Engine engine_;
  std::int64_t k_;
  std::vector<double> penalties_;
  std::vector<double> host_centers_;
  Buffer<double> values_;
  Centers centers_;
};

}  // namespace

Prediction predict(const Model& model, const MatrixView& rows, std::int64_t top,
                   const Compute& compute) {
  check_range("top", static_cast<double>(top), 1, static_cast<double>(model.centers.rows()));
  if (top == 1 && are_few(model, rows, compute)) {
    auto found = model.centers.dtype() == DType::float32
                     ? nearest_by_definition<float>(model, rows)
                     : nearest_by_definition<double>(model, rows);
    if (found) return *std::move(found);
  }
  return Predictor{model, rows, compute}.nearest(top);
}

void transform(const Model& model, const MatrixView& rows, const BlockSink& sink,
               const Compute& compute) {
  Predictor{model, rows, compute}.stream_distances(sink);
}

void memberships(const Model& model, const MatrixView& rows, const BlockSink& sink,
                 const Compute& compute) {
  Predictor{model, rows, compute}.stream_memberships(sink);
}

}  // namespace covey
