// The methods whose labels need not be nearest centres, and rival learning.
#include "covey/constrained.hpp"
#include "covey/ensemble.hpp"
#include "covey/error.hpp"
#include "host/api/fit_with.hpp"
#include "host/methods/constrained/balanced.hpp"
#include "host/methods/constrained/rival_learning.hpp"
#include "host/methods/constrained/rough.hpp"
#include "host/methods/ensembles/ensemble.hpp"

namespace covey {
namespace {

/// For a method whose centres do not tell the labels of rows that it has not seen.
template <class Method>
Result fit_all_rows(const MatrixView& rows, const Method& method, const Settings& settings) {
  check_shape(rows);
  check_metric(method.metric);
  check_options(method, rows);
  if (settings.train_rows != 0 && settings.train_rows < rows.rows) {
    throw ConfigError{{.place = "train_rows",
                       .cause = "this method's labels do not follow from a sample's centres",
                       .remedy = "remove it"}};
  }
  return with_engine(rows, method.metric, settings, job_size(method, rows), [&](Engine& engine) {
    Result result = fit_method(engine, method, settings);
    result.seconds = engine.seconds();
    return result;
  });
}

}  // namespace

Result fit(const MatrixView& rows, const RoughKMeans& method, const Settings& settings) {
  Result result = fit_with(rows, method, settings);
  result.model.rough_threshold = method.threshold;
  return result;
}

Result fit(const MatrixView& rows, const RivalLearning& method, const Settings& settings) {
  return fit_with(rows, method, settings);
}

Result fit(const MatrixView& rows, const BalancedKMeans& method, const Settings& settings) {
  return fit_all_rows(rows, method, settings);
}

Result fit(const MatrixView& rows, const Ensemble& method, const Settings& settings) {
  return fit_all_rows(rows, method, settings);
}

}  // namespace covey
