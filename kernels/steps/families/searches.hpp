#pragma once

#include "kernels/steps/ant_steps.hpp"
#include "kernels/steps/bee_steps.hpp"
#include "kernels/steps/descent_steps.hpp"
#include "kernels/steps/evolution_steps.hpp"
#include "kernels/steps/fish_steps.hpp"
#include "kernels/steps/frog_steps.hpp"
#include "kernels/steps/genetic_steps.hpp"
#include "kernels/steps/harmony_steps.hpp"
#include "kernels/steps/immune_steps.hpp"
#include "kernels/steps/membership_steps.hpp"
#include "kernels/steps/particle_steps.hpp"
#include "kernels/steps/runner_up_steps.hpp"
#include "kernels/steps/step_list.hpp"

namespace covey::steps {

using SearchSteps =
    StepList<FindRanges, MoveToPulls, CloseDescentPass, ShareOut, LabelWithPenalties,
             NormaliseShares, SpreadOfShares, AddSpreads, OpenRound, AdoptTrials, CloseRound,
             CloseGeneration, ScatterSteps, RankMembers, PickSurvivors, RateMembers, AddUpWheel,
             MoveParticle, ReflectWorst, MakeTrial, PickFrogs, Leap, Breed, FollowGuide, TakeTrials,
             Perturb, CloneAntibody, Improvise, VisitSource, BookVisits, SendScout, LookAround,
             ChooseTarget, Forage, Swim, FindRunnersUp, SumByCluster>;

}  // namespace covey::steps
