// Stacks for CUDA threads, made once and used again.
#pragma once

#include <alloca.h>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace simt {

class Fiber {
 public:
  /// Stands for the stack of whichever host thread switches away from it.
  Fiber() = default;

  /// `body` never returns.
  explicit Fiber(void (*body)()) {
    boost::context::protected_fixedsize_stack allocator{stack_bytes};
    const boost::context::stack_context stack = allocator.allocate();
    bottom_ = static_cast<char*>(stack.sp) - stack.size;
    size_ = stack.size;
    context_ = {std::allocator_arg, boost::context::preallocated{stack.sp, stack.size, stack},
                allocator, [this, body](boost::context::fiber&& previous) {
                  arrive(std::move(previous));
                  // Stacks that start at one offset in their pages would share a few cache sets.
                  static std::size_t started = 0;
                  void* volatile stagger = alloca(64 + started++ % 32 * 448);
                  static_cast<void>(stagger);
                  body();
                  return boost::context::fiber{};
                }};
  }

  /// To be called on the running fiber. Returns when another switches back to it.
  void switch_to(Fiber& next) {
    if (&next == this) return;
    leaving = this;
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(&fake_stack_, next.bottom_, next.size_);
#endif
    arrive(std::move(next.context_).resume());
  }

  bool holds(const void* address) const {
    return address >= bottom_ && address < static_cast<const char*>(bottom_) + size_;
  }

 private:
  static constexpr std::size_t stack_bytes = std::size_t{256} * 1024;
  static inline Fiber* leaving = nullptr;

  void arrive(boost::context::fiber&& previous) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(fake_stack_, &leaving->bottom_, &leaving->size_);
#endif
    leaving->context_.swap(previous);
  }

  boost::context::fiber context_;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
  [[maybe_unused]] void* fake_stack_ = nullptr;
};

}  // namespace simt
