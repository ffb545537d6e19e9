#pragma once

#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using CategorySteps = StepList<>;

}  // namespace covey::steps
