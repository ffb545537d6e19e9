#include "host/report/clustering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "covey/covey.hpp"
#include "host/engine/scaling.hpp"
#include "host/engine/statistics.hpp"
#include "host/io/documents.hpp"
#include "host/options/plans.hpp"
#include "host/run/stages.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_changed() {
  throw DataError{{.cause = "the data or the labels have changed since the fit"}};
}

Array<std::int32_t> read_labels(const fs::path& folder, Format format, std::int64_t rows,
                                std::span<const std::int64_t> sizes) {
  const Dataset file =
      format == Format::csv
          ? read_dataset({.paths = {folder / "labels.csv"}, .delimiter = ",", .header = true},
                         Schema{.columns = {{.name = "cluster"}}})
          : read_dataset({.paths = {folder / "labels.npy"}});
  const Array<std::int32_t> labels(rows);
  std::vector<std::int64_t> counts(sizes.size());
  std::int64_t used = 0;
  for (std::int64_t row = 0; row < file.matrix.rows; ++row) {
    const double label = file.matrix(row, 0);
    if (label < 0) continue;
    if (used == rows || label >= static_cast<double>(sizes.size())) throw_changed();
    ++counts[labels[used++] = static_cast<std::int32_t>(label)];
  }
  if (used < rows || !std::ranges::equal(counts, sizes)) throw_changed();
  return labels;
}

/// For rows whose profile holds no exact means.
void check_against_model(const Clustering& fit) {
  constexpr auto not_by_nearest =
      std::to_array<std::string_view>({"balanced-kmeans", "cspa", "dsce", "mdsce"});
  if (std::ranges::count(not_by_nearest, fit.model.algorithm) > 0) return;
  if (predict(fit.model, fit.data.matrix).labels != fit.labels) throw_changed();
}

/// The profile holds each cluster's exact means, which almost any edit to the numbers would move.
void check_against_profile(const fs::path& folder, const Clustering& fit, const Threads& threads) {
  const Dataset& data = fit.data;
  if (!data.schema.categorical().empty() || data.picture) return check_against_model(fit);
  const Matrix means = cluster_means(data.matrix, data.weights, fit.labels, fit.k(), threads);
  const MatrixView& rows = data.matrix;
  Dataset profile;
  try {
    profile = read_columns(folder / "profile.csv", {"1", fmt::format("3-{}", 2 + rows.cols)});
  } catch (const Error&) {
    return;  // the report can do without it
  }
  for (std::int64_t line = 0; line < profile.matrix.rows; ++line) {
    const double cluster = profile.matrix(line, 0);
    if (cluster < 0 || cluster >= static_cast<double>(fit.k())) throw_changed();
    for (std::int64_t f = 0; f + 1 < profile.matrix.cols; ++f) {
      const double mean = means(static_cast<std::int64_t>(cluster), f);
      if (profile.matrix(line, f + 1) != mean) throw_changed();
    }
  }
}

}  // namespace

Dataset read_columns(const fs::path& file, std::vector<std::string> columns) {
  return read_dataset({.paths = {file},
                       .columns = std::move(columns),
                       .id_column = "none",
                       .truth_column = "none",
                       .delimiter = ",",
                       .decimal = ".",
                       .header = true,
                       .skip_lines = 0});
}

Clustering reread_fit(const fs::path& folder, const Model& model,
                      std::span<const std::int64_t> sizes, const Threads& threads) {
  const FitPlan plan = plan_fit(read_config(folder / "config.resolved.json"));
  if (names_documents(plan.read)) throw DataError{{.cause = "the rows are texts"}};
  for (const std::string& path : plan.read.paths) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (path == "-" || path.starts_with("/dev/") ||
        (fs::exists(status) && !fs::is_regular_file(status))) {
      throw DataError{{.cause = "the fit read its rows from a pipe"}};
    }
  }
  Clustering fit{model, load_data(plan, threads)};
  if (fit.data.matrix.is_sparse()) throw DataError{{.cause = "the rows are sparse"}};
  if (fit.data.matrix.cols != model.centers.cols()) throw_changed();
  fit.labels = read_labels(folder, plan.output.format, fit.data.matrix.rows, sizes);
  check_against_profile(folder, fit, threads);
  return fit;
}

Clustering centers_as_rows(const SavedModel& saved, std::span<const std::int64_t> sizes) {
  const auto centers = std::make_shared<Matrix>(unscale(saved.model.centers, saved.model.scaling));
  Clustering fit{saved.model,
                 {.matrix = *centers,
                  .storage = centers,
                  .features = saved.schema.feature_names(),
                  .schema = saved.schema,
                  .weights = Array<double>(centers->rows())},
                 Array<std::int32_t>(centers->rows())};
  std::ranges::copy(sizes, fit.data.weights.begin());
  std::iota(fit.labels.begin(), fit.labels.end(), 0);
  return fit;
}

}  // namespace covey
