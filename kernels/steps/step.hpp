// For back ends only: whatever includes this is rebuilt when any Step changes.
#pragma once

#include <type_traits>
#include <variant>

#include "kernels/steps/families/categories.hpp"
#include "kernels/steps/families/kmeans.hpp"
#include "kernels/steps/families/medoids.hpp"
#include "kernels/steps/families/partitions.hpp"
#include "kernels/steps/families/searches.hpp"
#include "kernels/steps/families/sparse.hpp"

namespace covey {

template <class... Steps>
std::variant<Steps...> variant_of(StepList<Steps...>);

using StepVariant =
    decltype(variant_of(steps::KMeansSteps{} + steps::SearchSteps{} + steps::MedoidSteps{} +
                        steps::CategorySteps{} + steps::PartitionSteps{} + steps::SparseSteps{}));

/// A small functor that every back end can run: `step(i)` for each i below `step.size()`, in any
/// order and at once. If a call does more than a few operations, `step.cost()` says about how many.
struct Step : StepVariant {
  using StepVariant::StepVariant;
};

static_assert(std::is_trivially_copyable_v<Step>);

}  // namespace covey
