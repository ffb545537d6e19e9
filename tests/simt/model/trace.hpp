// Follows every access of a kernel that was compiled with TRACED. In other programs these calls do
// nothing.
#pragma once

#include <cstddef>

#include "tests/simt/device/runtime_api.hpp"
#include "tests/simt/model/memory.hpp"

namespace simt {

struct Access {
  const void* address;
  std::size_t bytes;
  bool is_write = false;
  bool is_atomic = false;
  /// The return address of the hook, which tells one instruction from another.
  const void* caller;
};

namespace trace {

/// Set at start-up by any traced file in the program.
inline bool enabled = false;
inline bool in_kernel_code = false;

void begin_kernel(const Call& call);
void begin_block();
void block_barrier();
/// Of the running thread's warp.
void warp_barrier(unsigned lanes);
void warp_converged(int warp);
void access(const Access& access);
void copy_started(const void* shared, const void* caller);
void copy_arrived(const void* shared, const void* caller);
void forget(const Allocation& allocation);

}  // namespace trace

/// Marks the harness's own code, for which the linker may have chosen traced copies of templates.
class Untraced {
 public:
  Untraced() { trace::in_kernel_code = false; }
  Untraced(const Untraced&) = delete;
  Untraced& operator=(const Untraced&) = delete;
  ~Untraced() { trace::in_kernel_code = was_in_kernel_code_; }

 private:
  bool was_in_kernel_code_ = trace::in_kernel_code;
};

}  // namespace simt
