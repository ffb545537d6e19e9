#include "host/methods/pairs/pair_pass.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "covey/error.hpp"
#include "host/methods/sampling.hpp"
#include "kernels/steps/medoid_steps.hpp"

namespace covey {

RowList::RowList(Engine& engine, RowNumbers numbers) : numbers_(std::move(numbers)) {
  std::int64_t place = 0;
  while (place < size() && numbers_[place] == place) ++place;
  if (place < size()) listed_ = engine.upload(numbers_);
}

RowNumbers weighted_rows(const Engine& engine) {
  const Rows& rows = engine.data().rows();
  RowNumbers numbers;
  numbers.reserve(rows.n);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (rows.weight(row) > 0) numbers.push_back(row);
  }
  return numbers;
}

std::vector<double> values_of_rows(Engine& engine, const RowNumbers& numbers) {
  const FetchedRows rows = engine.fetch(numbers);
  std::vector<double> values;
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    for (std::int64_t f = 0; f < engine.rows().d; ++f) values.push_back(rows.at(i, f));
  }
  return values;
}

RowNumbers in_order_of_label(std::span<const std::int32_t> labels, std::int64_t k) {
  std::vector<std::int64_t> next(k + 1);
  for (const std::int32_t label : labels) {
    if (label >= 0) ++next[label + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  RowNumbers places(next.back());
  for (std::int64_t place = 0; place < std::ssize(labels); ++place) {
    if (labels[place] >= 0) places[next[labels[place]]++] = place;
  }
  return places;
}

Dissimilarity unsquared(const Engine& engine) {
  if (engine.data().metric() == Metric::sqeuclidean) return {Dissimilarity::Kind::euclidean};
  return engine.data().dissimilarity();
}

bool run_pass(Engine& engine, std::string_view stage, double time_share, PairReduce call) {
  call.proceed = [&](double share) {
    constexpr std::int64_t steps = 1000;
    engine.report({stage, static_cast<std::int64_t>(share * steps), steps});
    return !engine.must_stop(0, time_share);
  };
  return !engine.must_stop(0, time_share) && engine.pair_reduce(call);
}

Array<double> sum_over_targets(Engine& engine, std::string_view stage, double time_share,
                               const Pairs& pairs, const std::vector<double>& factors,
                               double rate) {
  const auto sums = engine.allocate<double>(pairs.queries.count);
  const Buffer<double> weights = factors.empty() ? Buffer<double>{} : engine.upload(factors);
  const TargetSums plain{sums.data(), weights.data()};
  PairReduce call{pairs, plain};
  if (rate > 0) call.reduction = GaussianSums{plain, rate};
  if (!run_pass(engine, stage, time_share, std::move(call))) return {};
  return engine.on_host(sums);
}

RowNumbers draw_by_cost(const std::vector<double>& costs, std::int64_t count, Random random,
                        std::int64_t round) {
  const WeightedDraws draws{Rows{.n = std::ssize(costs), .weights = costs.data()}};
  RowNumbers places = draws.draw(count, random, round);
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

void check_square(const MatrixView& matrix) {
  if (matrix.is_sparse()) {
    throw DataError{{.cause = "a matrix of distances cannot be sparse, since every pair needs one",
                     .remedy = "give a dense matrix, or the points with another metric"}};
  }
  if (matrix.rows == matrix.cols) return;
  throw DataError{{
      .cause = fmt::format("a matrix of distances must be square, but this has {} rows and {} "
                           "columns of numbers",
                           matrix.rows, matrix.cols),
      .remedy = "give a full row and column for each object, with no empty cell (in a file, see "
                "--header and --id-column); for points, choose another metric",
  }};
}

void check_given_distances(Engine& engine) {
  if (engine.data().metric() != Metric::precomputed) return;
  check_square(engine.data().original());
  if (engine.data().scaling().kind != Scale::none) {
    throw ConfigError{{.place = "scale",
                       .cause = "scaling a matrix of distances would change what they mean",
                       .remedy = "remove it, and scale the points before measuring them"}};
  }
  // What a few roundings in float32 leave of a zero, as in 1 - correlation.
  const double slack = 0x1p-20 * engine.magnitudes().largest;
  const auto marks = engine.allocate<std::uint8_t>(engine.rows().n);
  engine.for_each({steps::FindNonDistances{engine.rows(), slack, marks.data()}});
  const Array<std::uint8_t> faulty = engine.on_host(marks);
  const std::int64_t row = std::ranges::find(faulty, 1) - faulty.begin();
  if (row == engine.rows().n) return;

  const FetchedRows values = engine.fetch({row});
  std::int64_t column = 0;
  while (column < engine.rows().d && values.at(0, column) >= -slack) ++column;
  const bool is_negative = column < engine.rows().d;
  if (!is_negative) column = row;
  throw DataError{{
      .place = fmt::format("row {}, column {}", row, column),
      .cause = fmt::format(
          "{} is {}, but {}", is_negative ? "this distance" : "the distance from a row to itself",
          values.at(0, column), is_negative ? "none may be negative" : "must be 0"),
      .remedy = "if these are similarities, turn them into distances first, such as 1 - s",
  }};
}

}  // namespace covey
