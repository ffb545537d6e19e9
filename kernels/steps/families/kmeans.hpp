#pragma once

#include "kernels/steps/lloyd_steps.hpp"
#include "kernels/steps/matrix_steps.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/seeding_steps.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using KMeansSteps =
    StepList<GatherRows, SampleByContent, ExactDistances, DrawBits, KeepBestCandidate, KeepNearer,
             CloseAssignment, ComputeMeans, MoveCenters, CloseIteration, RefillClusters, PackRows,
             InverseLengths, FindBeyond, SumColumns, CountKeyBytes>;

}  // namespace covey::steps
