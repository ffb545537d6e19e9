#include "host/api/sparse_support.hpp"

#include "host/engine/sparse_rows.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/fuzzy.hpp"

namespace covey {
namespace {

void check_rows_in(const MatrixView& rows, Metric metric, Scale scale) {
  if (!rows.is_sparse()) return check_shape(rows);
  check_sparse_space(metric, scale);
  check_sparse_shape(rows);
}

template <class Method>
void check_seeded_rows(const MatrixView& rows, const Method& method, const Settings& settings) {
  const bool reads_every_cell = repeats(method.init) || method.init == Seeding::random_partition;
  if (rows.is_sparse() && reads_every_cell && !method.centers) {
    throw NeedsDenseRows{"this seeding",
                         "use --init kmeans++, kmeans-parallel, forgy or bradley-fayyad"};
  }
  check_rows_in(rows, method.metric, settings.scale);
}

}  // namespace

void check_rows(const MatrixView& rows, const KMeans& method, const Settings& settings) {
  if (rows.is_sparse() && method.online_phase) {
    throw NeedsDenseRows{"--online-phase", "remove it, or give dense rows"};
  }
  check_seeded_rows(rows, method, settings);
}

void check_rows(const MatrixView& rows, const MiniBatchKMeans& method, const Settings& settings) {
  check_seeded_rows(rows, method, settings);
}

void check_rows(const MatrixView& rows, const FuzzyCMeans& method, const Settings& settings) {
  if (rows.is_sparse() && is_literal(method)) {
    throw NeedsDenseRows{"the literal variant", "use --variant size-weighted, or give dense rows"};
  }
  check_seeded_rows(rows, method, settings);
}

void check_rows(const MatrixView& rows, const PopulationSearch& method, const Settings& settings) {
  check_seeded_rows(rows, method, settings);
}

void check_rows(const MatrixView& rows, const FitnessOptions& options, const Settings& settings) {
  check_rows_in(rows, options.metric, settings.scale);
}

void check_rows(const MatrixView& rows, const Model& model) {
  if (rows.is_sparse()) check_sparse_model(model);
  check_rows_in(rows, model.metric, model.scaling.kind);
}

void check_sparse_model(const Model& model) {
  const bool is_squared = model.metric == Metric::sqeuclidean || model.metric == Metric::cosine;
  if (is_squared && model.scaling.shift.empty() && model.rough_threshold == 0) return;
  throw NeedsDenseRows{"a model with this metric, scaling or method", "give dense rows"};
}

}  // namespace covey
