#pragma once

#include "kernels/steps/medoid_steps.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using MedoidSteps = StepList<AdmitMedoid, RestoreTwoNearest, FindNonDistances>;

}  // namespace covey::steps
