#pragma once

#include "kernels/steps/descent_steps.hpp"
#include "kernels/steps/evolution_steps.hpp"
#include "kernels/steps/frog_steps.hpp"
#include "kernels/steps/membership_steps.hpp"
#include "kernels/steps/particle_steps.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using SearchSteps =
    StepList<FindRanges, MoveToPulls, CloseDescentPass, ShareOut, LabelWithPenalties,
             NormaliseShares, SpreadOfShares, AddSpreads, OpenRound, AdoptTrials, CloseRound,
             CloseGeneration, ScatterSteps, MoveParticle, MakeTrial, RankFrogs, PickFrogs, Leap>;

}  // namespace covey::steps
