#pragma once

#include "kernels/steps/sparse_steps.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using SparseSteps =
    StepList<TransposeCenters, SquarePanels, AssignSparse, MeasureSparse, TabulateSparse, TrySparse,
             AdoptSparse, ScoreSparse, FoldSparseRuns, PullSparseColumns>;

}  // namespace covey::steps
