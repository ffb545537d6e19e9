#pragma once

#include "kernels/steps/farthest_steps.hpp"
#include "kernels/steps/mean_steps.hpp"
#include "kernels/steps/price_steps.hpp"
#include "kernels/steps/rough_steps.hpp"
#include "kernels/steps/score_steps.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using PartitionSteps =
    StepList<SumByLabel, FoldParts, MeasureToPoint, FindFarthestInParts, FindFarthest,
             LabelWithPrices, MarkRoughSets, SumRoughSets, FuzzyTerms>;

}  // namespace covey::steps
