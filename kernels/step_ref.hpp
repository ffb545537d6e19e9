#pragma once

#include <typeinfo>

namespace covey {

struct Step;

/// Stands for a Step in a call, so that the caller needs only that Step's own header.
class StepRef {
 public:
  template <class OneStep>
  StepRef(const OneStep& step) : step_(&step), copy_(copier<OneStep>()) {}

  void copy_to(Step& target) const { copy_(step_, target); }

 private:
  using Copier = void (*)(const void* step, Step& target);

  /// Throws std::logic_error if no family lists the type.
  static Copier find_copier(const std::type_info& type);

  template <class OneStep>
  static Copier copier() {
    static const Copier found = find_copier(typeid(OneStep));
    return found;
  }

  const void* step_;
  Copier copy_;
};

}  // namespace covey
