#include "tests/simt/control.hpp"

#include "tests/simt/model/state.hpp"
#include "tests/simt/model/streams.hpp"
#include "tests/simt/model/traffic.hpp"

namespace simt {
namespace {

void install(const Machine& machine) {
  const auto lock = lock_runtime();
  finish_all_streams();
  state().machine = machine;
  state().shuffler.seed(machine.seed);
  if (current_device() >= machine.devices && machine.devices > 0) cudaSetDevice(0);
  reset_counters();
}

}  // namespace

State& state() {
  static State instance;
  return instance;
}

std::unique_lock<std::recursive_mutex> lock_runtime() {
  static std::recursive_mutex mutex;
  return std::unique_lock{mutex};
}

const Machine& machine() {
  return state().machine;
}

ScopedMachine::ScopedMachine(const Machine& machine) : previous_(state().machine) {
  install(machine);
}

ScopedMachine::~ScopedMachine() {
  install(previous_);
}

Counters counters() {
  const auto lock = lock_runtime();
  return state().counters;
}

void reset_counters() {
  const auto lock = lock_runtime();
  const std::int64_t live = state().counters.live_bytes;
  state().counters = {.live_bytes = live, .peak_bytes = live};
  state().failing_allocation = 0;
  clear_traffic();
}

void fail_allocation(std::int64_t nth) {
  const auto lock = lock_runtime();
  state().failing_allocation = state().counters.allocations + nth;
}

}  // namespace simt
