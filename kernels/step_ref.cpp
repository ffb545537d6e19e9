#include "kernels/step_ref.hpp"

#include <stdexcept>
#include <string>

#include "kernels/backend.hpp"
#include "kernels/steps/step.hpp"

namespace covey {
namespace {

template <class OneStep>
void copy_step(const void* step, Step& target) {
  target.emplace<OneStep>(*static_cast<const OneStep*>(step));
}

template <class... Steps>
auto copier_among(const std::variant<Steps...>& /*any*/, const std::type_info& type) {
  void (*found)(const void*, Step&) = nullptr;
  ((found = type == typeid(Steps) ? copy_step<Steps> : found), ...);
  return found;
}

}  // namespace

StepRef::Copier StepRef::find_copier(const std::type_info& type) {
  if (const Copier found = copier_among(Step{}, type)) return found;
  throw std::logic_error{std::string{"kernels/steps/families lacks the Step "} + type.name()};
}

void Backend::for_each(std::initializer_list<StepRef> steps) {
  thread_local std::vector<Step> spare;
  // Taken, since a thread that waits for these Steps may run another back end's meanwhile.
  std::vector<Step> queue = std::move(spare);
  if (queue.size() < steps.size()) queue.resize(steps.size());
  std::size_t count = 0;
  for (const StepRef& step : steps) step.copy_to(queue[count++]);
  run_in_order(queue.data(), count);
  spare = std::move(queue);
}

}  // namespace covey
