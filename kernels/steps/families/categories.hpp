#pragma once

#include "kernels/steps/centroid_steps.hpp"
#include "kernels/steps/metric_lloyd_steps.hpp"
#include "kernels/steps/metric_steps.hpp"
#include "kernels/steps/order_steps.hpp"
#include "kernels/steps/row_means.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using CategorySteps =
    StepList<RowMeans, GroupCenters, CostsByMetric, GivenCosts, LeastInTile, LabelByMetric,
             TotalParts, JoinParts, TryByMetric, JoinGains, AdoptByMetric, WeighPieces, FindCenters,
             AdoptCenters, FindSlots, CostsByShares, PullCentroids, JoinPulls, MoveCentroids>;

}  // namespace covey::steps
