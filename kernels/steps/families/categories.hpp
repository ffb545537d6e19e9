#pragma once

#include "kernels/steps/metric_steps.hpp"
#include "kernels/steps/row_means.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using CategorySteps = StepList<RowMeans, GroupCenters, CostsByMetric, GivenCosts, LeastInTile>;

}  // namespace covey::steps
