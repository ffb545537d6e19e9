#include "host/api/model_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "covey/error.hpp"
#include "host/api/sparse_support.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/metrics/names.hpp"
#include "kernels/steps/descent_steps.hpp"

namespace covey {
namespace {

void require(bool holds, std::string_view part) {
  if (holds) return;
  throw DataError{{.cause = fmt::format("the model's {} not match its centres", part),
                   .remedy = "use the model as the fit returned it"}};
}

template <class Value>
bool are_within(const std::vector<Value>& values, double low, double high) {
  return std::ranges::all_of(values, [&](Value value) {
    return static_cast<double>(value) >= low && static_cast<double>(value) <= high;
  });
}

bool are_whole(const CategoryShares& centroids, std::int64_t k, std::int64_t d) {
  const auto& [starts, values, shares] = centroids;
  if (std::ssize(starts) != d + 1 || starts.front() != 0 || starts.back() != std::ssize(values) ||
      !std::ranges::is_sorted(starts)) {
    return false;
  }
  for (std::int64_t f = 0; f < d; ++f) {
    if (!std::is_sorted(values.begin() + starts[f], values.begin() + starts[f + 1])) return false;
  }
  return std::ssize(shares) == std::ssize(values) * k && are_within(shares, 0, 1);
}

void check_parts(const Model& model) {
  const std::int64_t k = model.centers.rows();
  const std::int64_t d = model.centers.cols();
  const Scaling& scaling = model.scaling;
  require(scaling.factor.size() == scaling.shift.size() &&
              (scaling.shift.empty() || std::ssize(scaling.shift) == d),
          "scaling does");
  check_fuzziness("the model's fuzziness", model.fuzziness);
  const auto one_for_each_center = [&](const auto& values, double low, double high) {
    return std::ssize(values) == k && are_within(values, low, high);
  };
  const bool is_squared = std::ranges::count(squared_metrics, model.metric) > 0;
  require(model.priors.empty() || (model.fuzziness > 0 && is_squared &&
                                   one_for_each_center(model.priors, least_prior, 1)),
          "priors do");
  require(model.counts.empty() || one_for_each_center(model.counts, 0, max_magnitude), "counts do");
  require(model.metric != Metric::precomputed ||
              one_for_each_center(model.medoids, 0, static_cast<double>(d - 1)),
          "medoids do");
  require(model.rough_threshold == 0 ||
              (model.rough_threshold >= 1 && is_squared && model.fuzziness == 0),
          "threshold does");
  require(model.metric != Metric::mixed || (std::ssize(model.categorical) == d &&
                                            model.gamma >= 0 && std::isfinite(model.gamma)),
          "categories do");
  require(model.centroids.starts.empty() ||
              (model.metric == Metric::matching && are_whole(model.centroids, k, d)),
          "centroids do");
}

}  // namespace

MatrixView checked(const MatrixView& rows, const Model& model) {
  check_shape(model.centers);
  check_values(model.centers, "the model's centres");
  check_rows(rows, model);
  check_parts(model);
  if (rows.cols != model.centers.cols()) {
    throw DataError{
        {.cause = fmt::format("the data has {} columns, but the model has {}", rows.cols,
                              model.centers.cols()),
         .remedy = model.metric == Metric::precomputed
                       ? "give each row its distance to every row of the fit, in their order"
                       : "give the columns that the model was fitted to, in the same order"}};
  }
  return rows;
}

}  // namespace covey
