// Sorts accesses by memory, and passes them to the race detector and the traffic counters.
#include "tests/simt/model/trace.hpp"

#include "tests/simt/model/block.hpp"
#include "tests/simt/model/races.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/traffic.hpp"

// The linker's marks for the ends of the program, constants and built-in variables included.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" const char __executable_start[];
extern "C" const char _end[];
// NOLINTEND(bugprone-reserved-identifier)

namespace simt::trace {
namespace {

/// Whether a GPU would hold `address` in registers, local memory or constant memory.
bool is_private(const void* address) {
  const Call& call = *running_call();
  const auto* arguments = static_cast<const char*>(call.arguments.get());
  return is_on_running_stack(address) || (address >= __executable_start && address < _end) ||
         (address >= arguments && address < arguments + call.argument_bytes);
}

Access line_write(const void* shared, const void* caller) {
  return {.address = shared, .bytes = 16, .is_write = true, .caller = caller};
}

}  // namespace

void begin_kernel(const Call& call) {
  if (!enabled) return;
  races::begin_kernel();
  count_launch(call.kernel);
}

void begin_block() {
  if (enabled) races::begin_block();
}

void block_barrier() {
  if (!enabled) return;
  races::block_barrier();
  for (int warp = 0; warp < warpSize; ++warp) close_requests(warp);
}

void warp_barrier(unsigned lanes) {
  if (enabled) races::warp_barrier(lanes);
}

void warp_converged(int warp) {
  close_requests(warp);
}

void access(const Access& access) {
  if (!enabled || is_private(access.address)) return;
  if (shared_bytes().holds(access.address, access.bytes)) {
    races::shared_access(access);
    count_shared(access);
    return;
  }
  const Allocation& allocation =
      allocation_holding(access.address, access.bytes, access.is_write ? "write" : "read");
  races::global_access(access, allocation);
  count_global(access, allocation);
}

void copy_started(const void* shared, const void* caller) {
  if (!enabled) return;
  access(line_write(shared, caller));
  races::set_in_flight(shared, true);
}

void copy_arrived(const void* shared, const void* caller) {
  if (!enabled) return;
  races::set_in_flight(shared, false);
  races::shared_access(line_write(shared, caller));
}

void forget(const Allocation& allocation) {
  races::forget(allocation);
  forget_sectors(allocation);
}

}  // namespace simt::trace

void __threadfence() {
  const simt::Untraced untraced;
  if (simt::trace::enabled) simt::races::fence();
}
