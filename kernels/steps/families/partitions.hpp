#pragma once

#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using PartitionSteps = StepList<>;

}  // namespace covey::steps
