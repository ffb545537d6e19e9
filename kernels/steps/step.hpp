#pragma once

#include <type_traits>
#include <variant>

#include "kernels/steps/descent_steps.hpp"
#include "kernels/steps/evolution_steps.hpp"
#include "kernels/steps/frog_steps.hpp"
#include "kernels/steps/lloyd_steps.hpp"
#include "kernels/steps/matrix_steps.hpp"
#include "kernels/steps/membership_steps.hpp"
#include "kernels/steps/particle_steps.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/seeding_steps.hpp"

namespace covey {

/// A small functor that every back end can run: `step(i)` for each i below `step.size()`, in any
/// order and at once. If a call does more than a few operations, `step.cost()` says about how many.
using Step =
    std::variant<steps::GatherRows, steps::SampleByContent, steps::ExactDistances, steps::DrawBits,
                 steps::KeepBestCandidate, steps::KeepNearer, steps::CloseAssignment,
                 steps::ComputeMeans, steps::MoveCenters, steps::CloseIteration,
                 steps::RefillClusters, steps::FindRanges, steps::MoveToPulls,
                 steps::CloseDescentPass, steps::ShareOut, steps::LabelWithPenalties,
                 steps::NormaliseShares, steps::SpreadOfShares, steps::AddSpreads, steps::OpenRound,
                 steps::AdoptTrials, steps::CloseRound, steps::CloseGeneration, steps::ScatterSteps,
                 steps::MoveParticle, steps::MakeTrial, steps::RankFrogs, steps::PickFrogs,
                 steps::Leap, steps::PackRows, steps::InverseLengths, steps::FindBeyond,
                 steps::SumColumns, steps::CountKeyBytes>;

static_assert(std::is_trivially_copyable_v<Step>);

}  // namespace covey
