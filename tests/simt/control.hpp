// What tests can set and read of the emulated GPU. A fault in a kernel or in the use of the runtime
// prints a report and ends the process, so that no handler in the product can hide it.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace simt {

/// The order in which blocks, warps and lanes run.
enum class Order : std::uint8_t { forward, reversed, shuffled };

/// `hostile` moves each exact sum by 16 * 2^-23 of its terms' magnitudes, which no card exceeds.
/// It is inexact even on small integers. `faulty` stands for a broken card: it errs by a sixteenth.
enum class Arithmetic : std::uint8_t { a100, h100, hostile, faulty };

/// When the bytes of a cp.async arrive.
enum class Delivery : std::uint8_t { at_wait, at_issue };

struct Machine {
  int devices = 1;
  /// 10 * major + minor.
  int compute_capability = 80;
  int multiprocessors = 2;
  /// Of each device.
  std::int64_t memory_bytes = std::int64_t{4} << 30;
  /// The most that a block can opt in to.
  int shared_bytes = 99 * 1024;
  bool has_memory_pools = true;
  Order order = Order::shuffled;
  Arithmetic arithmetic = Arithmetic::a100;
  /// Whether wgmma alone has the `faulty` arithmetic.
  bool faulty_wgmma = false;
  Delivery delivery = Delivery::at_wait;
  /// For the shuffled order and the hostile signs.
  std::uint64_t seed = 1;
  /// With TRACED. Without it the tracer only counts, in far less time and memory.
  bool finds_races = true;
};

const Machine& machine();

/// Emulates `machine` while it lives. Both its start and its end finish all queued work and call
/// `reset_counters`.
class ScopedMachine {
 public:
  explicit ScopedMachine(const Machine& machine);
  ScopedMachine(const ScopedMachine&) = delete;
  ScopedMachine& operator=(const ScopedMachine&) = delete;
  ~ScopedMachine();

 private:
  Machine previous_;
};

struct Counters {
  /// Calls that started a kernel or captured one. A replay adds only to `graph_launches`.
  std::int64_t launches = 0;
  std::int64_t graph_launches = 0;
  /// Synchronisations, blocking copies, and frees that found work queued.
  std::int64_t host_waits = 0;
  /// Of device and pinned memory, failed ones included.
  std::int64_t allocations = 0;
  /// Device memory only.
  std::int64_t live_bytes = 0;
  std::int64_t peak_bytes = 0;
  std::int64_t bytes_to_device = 0;
  std::int64_t bytes_to_host = 0;
  /// One for each warp, once the kernel has run. A wgmma counts as the eight that it stands for.
  std::int64_t mma_instructions = 0;
  std::int64_t wgmma_instructions = 0;
};

Counters counters();

/// Clears the counters (but `live_bytes`), the traffic and any allocation failure still to come.
void reset_counters();

/// Makes one allocation fail: 1 is the next.
void fail_allocation(std::int64_t nth);

/// Accesses of global memory in one direction. A request is one instruction of one warp.
struct GlobalTraffic {
  /// As the threads asked for them.
  std::int64_t bytes = 0;
  std::int64_t requests = 0;
  /// The 32-byte sectors of each request: what would move with no cache.
  std::int64_t sectors = 0;
  /// The sectors of each launch: what would move with an unlimited cache.
  std::int64_t distinct_sectors = 0;
};

/// An atomic counts as a read and a write.
struct Traffic {
  std::int64_t launches = 0;
  GlobalTraffic read;
  GlobalTraffic written;
  std::int64_t shared_requests = 0;
  /// The extra passes that those requests need.
  std::int64_t bank_conflicts = 0;
};

/// By kernel name, for the kernels that have run. Only for programs built with TRACED.
std::map<std::string, Traffic> traffic();

/// The total over the kernels whose name contains `part`, of which there must be one.
Traffic traffic_of(const std::string& part);

}  // namespace simt
