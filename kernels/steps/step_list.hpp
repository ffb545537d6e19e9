#pragma once

namespace covey {

/// The Steps of one family of methods. step.hpp joins the families.
template <class... Steps>
struct StepList {};

template <class... First, class... Second>
StepList<First..., Second...> operator+(StepList<First...>, StepList<Second...>);

}  // namespace covey
