#include "host/report/fit_figures.hpp"

#include <algorithm>
#include <numeric>

#include "covey/error.hpp"
#include "host/output/row_files.hpp"
#include "host/report/density.hpp"
#include "host/report/traits.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

/// A browser draws this many as shapes of an SVG without delay. More are drawn as a density.
constexpr std::int64_t most_points = 10'000;
constexpr std::size_t most_centers = 2000;
constexpr std::size_t most_profiled = 40;
constexpr std::size_t most_traits = 40;
constexpr std::int64_t most_steps = 2000;
constexpr std::size_t longest_text = 200;

/// The `limit` largest clusters, in the order of their numbers.
std::vector<std::int64_t> largest(const std::vector<std::int64_t>& sizes, std::size_t limit) {
  std::vector<std::int64_t> clusters(sizes.size());
  std::iota(clusters.begin(), clusters.end(), 0);
  std::ranges::stable_sort(clusters, std::greater{}, [&](std::int64_t c) { return sizes[c]; });
  clusters.resize(std::min(limit, clusters.size()));
  std::ranges::sort(clusters);
  return clusters;
}

Json no_points() {
  return {{"x", Json::array()}, {"y", Json::array()}, {"cluster", Json::array()}};
}

void add_point(Json& points, const Point& point, std::int64_t cluster) {
  points["x"].push_back(point[0]);
  points["y"].push_back(point[1]);
  points["cluster"].push_back(cluster);
}

Json points_of(const Clustering& fit, const Projection& projection) {
  Json points = no_points();
  for (std::int64_t row = 0; row < fit.data.matrix.rows; ++row) {
    add_point(points, projection.of_row(row), fit.labels[row]);
    const std::int64_t as_read = row_as_read(fit.data, row);
    points["name"].push_back(fit.data.ids ? std::string{(*fit.data.ids)[as_read].substr(0, 60)}
                                          : "row " + std::to_string(as_read));
  }
  return points;
}

Json json_of(const Density& density) {
  return {{"width", density.width},     {"low", density.low},       {"high", density.high},
          {"outside", density.outside}, {"counts", density.counts}, {"clusters", density.clusters}};
}

Json scatter_of(const Clustering& fit, bool has_rows, const std::vector<std::int64_t>& sizes,
                const Threads& threads) {
  const Projection projection{fit, threads};
  Json scatter{{"axes", projection.axis_titles()}, {"centers", no_points()}};
  for (const std::int64_t cluster : largest(sizes, most_centers)) {
    add_point(scatter["centers"], projection.of_center(cluster), cluster);
  }
  if (!has_rows) return scatter;
  if (fit.data.matrix.rows <= most_points) {
    scatter["points"] = points_of(fit, projection);
  } else {
    scatter["density"] = json_of(density_of(fit, projection, threads));
  }
  return scatter;
}

Json profile_of(const Clustering& fit, const std::vector<std::int64_t>& sizes,
                const Threads& threads) {
  const std::vector<std::int64_t> clusters = largest(sizes, most_profiled);
  Json profile{{"clusters", clusters}, {"traits", Json::array()}};
  // Columns of distances are no traits.
  if (fit.model.metric == Metric::precomputed) return profile;
  for (const Trait& trait : telling_traits(fit, clusters, most_traits, threads)) {
    profile["traits"].push_back({{"name", trait.name.substr(0, longest_text)},
                                 {"is_share", trait.is_share},
                                 {"mean", trait.mean},
                                 {"deviation", trait.deviation},
                                 {"means", trait.means}});
  }
  return profile;
}

Json history_of(const fs::path& file) {
  Dataset steps;
  try {
    steps = read_columns(file, {"iteration", "objective"});
  } catch (const DataError&) {
    return nullptr;  // a method that does not iterate has no history
  }
  Json history;
  const std::int64_t count = std::min(steps.matrix.rows, most_steps);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t step = i * (steps.matrix.rows - 1) / std::max<std::int64_t>(count - 1, 1);
    history["iteration"].push_back(steps.matrix(step, 0));
    history["objective"].push_back(steps.matrix(step, 1));
  }
  return history;
}

}  // namespace

Json fit_figures(const fs::path& folder, const Json& result, Words& warnings) {
  const SavedModel saved = load_model(folder / model_file_name);
  const auto sizes = result.at("sizes").get<std::vector<std::int64_t>>();
  if (std::ssize(sizes) != saved.model.centers.rows()) {
    throw DataError{{folder, "its result and its model are of different fits", "fit again"}};
  }
  const Threads threads;
  Clustering fit;
  try {
    fit = reread_fit(folder, saved.model, sizes, threads);
  } catch (const Error& error) {
    const Problem& why = error.problem();
    warnings.push_back(
        "only the centres are drawn: " + (why.place.empty() ? "" : why.place + ": ") + why.cause);
    fit = centers_as_rows(saved, sizes);
  }

  Json figures = result;
  for (const char* long_list : {"features", "within", "medoids", "priors"})
    figures.erase(long_list);
  figures["dims"] = saved.model.centers.cols();
  figures["scatter"] = scatter_of(fit, /*has_rows=*/warnings.empty(), sizes, threads);
  figures["profile"] = profile_of(fit, sizes, threads);
  figures["history"] = history_of(folder / "history.csv");
  for (const std::string& warning : warnings) figures["warnings"].push_back(warning);
  return figures;
}

}  // namespace covey
