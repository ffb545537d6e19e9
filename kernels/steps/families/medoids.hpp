#pragma once

#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using MedoidSteps = StepList<>;

}  // namespace covey::steps
