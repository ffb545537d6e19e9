#include "host/methods/cluster_means.hpp"

#include <algorithm>

#include "host/methods/scorer.hpp"
#include "kernels/steps/distance.hpp"

namespace covey {
namespace {

/// Enough parts to keep a GPU busy, unless clearing them would cost more than adding the rows.
PartSums layout_for(std::int64_t rows, std::int64_t k, std::int64_t d) {
  constexpr std::int64_t most_sums = 1 << 16;
  const std::int64_t runs = ceil_div(d + 1, ColumnRun::width);
  const std::int64_t wanted = std::min(rows / (256 + 4 * k), most_sums / (k * runs));
  return {nullptr, std::max<std::int64_t>(wanted, 1), runs, k};
}

}  // namespace

MeanSums::MeanSums(Engine& engine, std::int64_t k, std::int64_t rows)
    : engine_(engine),
      parts_(layout_for(rows, k, engine.rows().d)),
      memory_(engine.zeros<RunSum>(parts_.items() * k)),
      totals_(engine.allocate<DoubleDouble>(parts_.runs * k * ColumnRun::width)) {
  parts_.sums = memory_.data();
}

ClusterMeans MeanSums::take() {
  const std::int64_t k = parts_.k;
  const std::int64_t d = engine_.rows().d;
  engine_.for_each({steps::FoldParts{parts_, totals_.data()}});
  engine_.fill_bytes(memory_, 0);
  const Array<DoubleDouble> totals = engine_.on_host(totals_);
  ClusterMeans means{std::vector<double>(k), std::vector<double>(k * d)};
  for (std::int64_t c = 0; c < k; ++c) {
    const auto total = [&](std::int64_t f) {
      return totals[(f / ColumnRun::width * k + c) * ColumnRun::width + f % ColumnRun::width];
    };
    means.weights[c] = total(d).rounded();
    for (std::int64_t f = 0; f < d && means.weights[c] > 0; ++f) {
      means.values[c * d + f] = divide(total(f), total(d));
    }
  }
  return means;
}

ClusterMeans cluster_means(Engine& engine, const std::int32_t* labels, std::int64_t k,
                           const double* about) {
  MeanSums sums{engine, k, engine.rows().n};
  engine.for_each({steps::SumByLabel{engine.rows(), labels, about, sums.parts()}});
  return sums.take();
}

std::vector<double> grand_mean(Engine& engine) {
  return cluster_means(engine, engine.zeros<std::int32_t>(engine.rows().n).data(), 1).values;
}

double move_to_means(const Engine& engine, ClusterMeans means, std::vector<double>& centers) {
  const std::int64_t d = engine.rows().d;
  const CenterForm form = center_form(engine);
  double shift = 0;
  for (std::int64_t c = 0; c < std::ssize(means.weights); ++c) {
    if (means.weights[c] == 0) continue;
    double* const mean = &means.values[c * d];
    form.impose(mean, d);
    shift += squared_distance(mean, &centers[c * d], d);
    std::copy_n(mean, d, &centers[c * d]);
  }
  return shift;
}

}  // namespace covey
