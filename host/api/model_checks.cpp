#include "host/api/model_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/fuzziness.hpp"
#include "kernels/steps/descent_steps.hpp"

namespace covey {

MatrixView checked(const MatrixView& rows, const Model& model) {
  check_shape(model.centers);
  check_values(model.centers, "the model's centres");
  check_shape(rows);
  const auto d = static_cast<std::size_t>(model.centers.cols());
  const Scaling& scaling = model.scaling;
  if (scaling.factor.size() != scaling.shift.size() ||
      (!scaling.shift.empty() && scaling.shift.size() != d)) {
    throw DataError{{.cause = "the model's scaling does not match its centres",
                     .remedy = "use the model as the fit returned it"}};
  }
  check_fuzziness("the model's fuzziness", model.fuzziness);
  const auto one_for_each_center = [&](const std::vector<double>& values, double low, double high) {
    return std::ssize(values) == model.centers.rows() &&
           std::ranges::all_of(values, [&](double value) { return value >= low && value <= high; });
  };
  if (!model.priors.empty() &&
      (model.fuzziness == 0 || !one_for_each_center(model.priors, least_prior, 1))) {
    throw DataError{{.cause = "the model's priors do not match its centres",
                     .remedy = "use the model as the fit returned it"}};
  }
  if (!model.counts.empty() && !one_for_each_center(model.counts, 0, max_magnitude)) {
    throw DataError{{.cause = "the model's counts do not match its centres",
                     .remedy = "use the model as the fit returned it"}};
  }
  if (rows.cols != model.centers.cols()) {
    throw DataError{
        {.cause = fmt::format("the data has {} columns, but the model has {}", rows.cols, d),
         .remedy = "give the columns that the model was fitted to, in the same order"}};
  }
  return rows;
}

}  // namespace covey
