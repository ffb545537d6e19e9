#include "host/sweep/common_objective.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "covey/covey.hpp"
#include "host/engine/prepared_rows.hpp"
#include "host/engine/scaling.hpp"
#include "host/methods/metrics/names.hpp"

namespace covey {
namespace {

bool is_angular(Metric metric) {
  return metric == Metric::cosine || metric == Metric::correlation;
}

/// The means of the clusters that have weight, in scaled units.
Matrix means_of_clusters(const MatrixView& view, const Result& result, const Settings& settings) {
  const PreparedRows data{view, settings.weights, result.model.scaling, Metric::sqeuclidean,
                          Threads{settings.compute.threads}};
  const Rows& rows = data.rows();
  std::vector<long double> sums(result.sizes.size() * rows.d);
  std::vector<long double> weights(result.sizes.size());
  for (std::int64_t row = 0; row < rows.n; ++row) {
    const std::int32_t cluster = result.labels[row];
    weights[cluster] += rows.weight(row);
    const auto add = [&](std::int64_t f, double value) {
      sums[cluster * rows.d + f] += rows.weight(row) * value;
    };
    if (rows.is_sparse()) rows.for_stored(row, add);
    for (std::int64_t f = 0; f < rows.d && !rows.is_sparse(); ++f) add(f, rows.at(row, f));
  }
  const Matrix means{DType::float64, std::ssize(weights) - std::ranges::count(weights, 0), rows.d};
  for (std::int64_t cluster = 0, kept = 0; cluster < std::ssize(weights); ++cluster) {
    if (weights[cluster] == 0) continue;
    for (std::int64_t f = 0; f < rows.d; ++f) {
      means.set(kept, f, static_cast<double>(sums[cluster * rows.d + f] / weights[cluster]));
    }
    ++kept;
  }
  return means;
}

/// From exact distances, so that it is the same on every device.
double total_distance(const Model& model, const MatrixView& rows, const Settings& settings,
                      bool squared) {
  const Array<double> distances = predict(model, rows, 1, settings.compute).distances;
  long double total = 0;
  for (std::size_t row = 0; row < distances.size(); ++row) {
    const long double distance = distances[row];
    total += (settings.weights.empty() ? 1 : settings.weights[row]) *
             (squared ? distance * distance : distance);
  }
  return static_cast<double>(total);
}

}  // namespace

NamedValue common_objective(const MatrixView& rows, const Result& result,
                            const FitnessOptions& yardstick, const Settings& settings) {
  const Metric own = result.model.metric;
  const bool has_no_space =
      own == Metric::matching || own == Metric::mixed || own == Metric::precomputed;
  const bool has_no_fitness =
      own == Metric::manhattan || own == Metric::correlation || own == Metric::hamming;
  if (has_no_space || (has_no_fitness && own == yardstick.metric)) {
    std::string name{objective_name_of(own)};
    if (own == Metric::mixed) name += fmt::format("(gamma={:.6g})", result.model.gamma);
    // Without its shares, a fuzzy centroid is its mode, like any other method's centre.
    Model hard = result.model;
    hard.fuzziness = 0;
    hard.centroids = {};
    return {std::move(name), total_distance(hard, rows, settings, /*squared=*/false)};
  }

  const bool by_cosine = yardstick.metric == Metric::cosine;
  // Unit vectors say nothing of where their clusters lie.
  const Model model{.metric = by_cosine ? Metric::cosine : Metric::sqeuclidean,
                    .scaling = result.model.scaling,
                    .centers = is_angular(own) && !by_cosine
                                   ? means_of_clusters(rows, result, settings)
                                   : result.model.centers};
  if (yardstick.fitness == Fitness::sse) {
    return {std::string{objective_name_of(model.metric)},
            total_distance(model, rows, settings, /*squared=*/!by_cosine)};
  }
  const char* const name = yardstick.fitness == Fitness::fcm ? "fcm" : "sum_of_distances";
  if (yardstick.fitness == Fitness::sum_of_distances && !by_cosine) {
    return {name, total_distance(model, rows, settings, /*squared=*/false)};
  }
  const FitnessOptions options{yardstick.fitness, model.metric, yardstick.fuzziness};
  const Matrix centers = unscale(model.centers, model.scaling);
  return {name, fitness(rows, centers, centers.rows(), options, settings).front()};
}

}  // namespace covey
