#include "tests/simt/model/races.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "tests/simt/model/block.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"

namespace simt::races {
namespace {

/// Counts synchronisations. 0 is before every kernel.
using Time = std::uint32_t;

struct Touch {
  const void* caller = nullptr;
  Time time = 0;
  std::int16_t thread = 0;
  bool is_atomic = false;
};

/// The latest access of a kind, and one other that was not ordered before it.
struct History {
  Touch latest;
  Touch rival;
};

struct SharedByte {
  History writes;
  History reads;
  /// The start of the block in which a cp.async was last aimed at it and not waited for.
  Time in_flight = 0;
};

struct BlockTimes {
  Time start = 0;
  Time last_fence = 0;
};

Time now = 0;
Time last_barrier = 0;
/// Those of the running kernel, the running block last.
std::vector<BlockTimes> blocks;
/// When each thread last met each lane of its warp in a __syncwarp.
std::array<std::array<Time, warpSize>, max_block_threads> last_met;
std::vector<SharedByte> shared_history;

auto& global_history() {
  static auto* all = new std::unordered_map<const Allocation*, std::vector<History>>;
  return *all;
}

bool in_other_block(const Touch& touch) {
  return touch.time < blocks.back().start;
}

/// Whether `touch`, of the running block, is sure to precede what `thread` does now.
bool precedes(const Touch& touch, int thread) {
  return touch.time < last_barrier || touch.thread == thread ||
         (touch.thread / warpSize == thread / warpSize &&
          touch.time < last_met[thread][touch.thread % warpSize]);
}

bool precedes_globally(const Touch& touch, int thread) {
  if (touch.time < blocks.front().start) return true;
  if (!in_other_block(touch)) return precedes(touch, thread);
  const auto next = std::ranges::upper_bound(blocks, touch.time, {}, &BlockTimes::start);
  return touch.time < std::prev(next)->last_fence;
}

template <auto Precedes>
void check(const History& history, const char* verb, const Access& access, int thread) {
  for (const Touch* earlier : {&history.latest, &history.rival}) {
    if ((earlier->is_atomic && access.is_atomic) || Precedes(*earlier, thread)) continue;
    const bool is_far = in_other_block(*earlier);
    fail(fmt::format("race: this {} of {} follows a {} by thread {}{} with no {} between{}",
                     access.is_write ? "write" : "read", describe_address(access.address), verb,
                     earlier->thread, is_far ? " of another block" : "",
                     is_far ? "__threadfence" : "barrier", describe_caller(earlier->caller)));
  }
}

/// Prefers a rival from further away, which fewer barriers can order.
template <auto Precedes>
void remember(History& history, const Access& access, int thread) {
  const auto distance = [&](const Touch& touch) {
    if (Precedes(touch, thread)) return 0;
    return in_other_block(touch) ? 3 : touch.thread / warpSize != thread / warpSize ? 2 : 1;
  };
  if (distance(history.latest) > distance(history.rival)) history.rival = history.latest;
  history.latest = {access.caller, now, static_cast<std::int16_t>(thread), access.is_atomic};
}

}  // namespace

void begin_kernel() {
  blocks.clear();
}

void begin_block() {
  last_barrier = ++now;
  blocks.push_back({.start = now});
  shared_history.resize(std::max(shared_history.size(), shared_bytes().size()));
}

void block_barrier() {
  last_barrier = ++now;
}

void warp_barrier(unsigned lanes) {
  ++now;
  const int first = running_thread() / warpSize * warpSize;
  // What any of the lanes has seen, all of them now have.
  std::array<Time, warpSize> seen{};
  for_each_lane(lanes, [&](int lane) {
    for (int other = 0; other < warpSize; ++other) {
      seen[other] = std::max(seen[other], last_met[first + lane][other]);
    }
    seen[lane] = now;
  });
  for_each_lane(lanes, [&](int lane) { last_met[first + lane] = seen; });
}

void fence() {
  blocks.back().last_fence = ++now;
}

void shared_access(const Access& access) {
  if (!machine().finds_races) return;
  const int thread = running_thread();
  SharedByte* bytes = &shared_history[shared_bytes().offset_of(access.address)];
  for (SharedByte* byte = bytes; byte < bytes + access.bytes; ++byte) {
    if (byte->in_flight == blocks.back().start) {
      fail(fmt::format("access of {} before the wait for its cp.async{}",
                       describe_address(access.address),
                       describe_caller(byte->writes.latest.caller)));
    }
    if (!access.is_write && in_other_block(byte->writes.latest)) {
      fail("read of unwritten memory: " + describe_address(access.address));
    }
    check<precedes>(byte->writes, "write", access, thread);
    if (access.is_write) check<precedes>(byte->reads, "read", access, thread);
    remember<precedes>(access.is_write ? byte->writes : byte->reads, access, thread);
  }
}

void global_access(const Access& access, const Allocation& allocation) {
  if (!machine().finds_races) return;
  std::vector<History>& history = global_history()[&allocation];
  if (access.is_write) history.resize(allocation.bytes.size());
  if (history.empty()) return;
  const int thread = running_thread();
  History* bytes = &history[allocation.bytes.offset_of(access.address)];
  for (History* byte = bytes; byte < bytes + access.bytes; ++byte) {
    check<precedes_globally>(*byte, "write", access, thread);
    if (access.is_write) remember<precedes_globally>(*byte, access, thread);
  }
}

void set_in_flight(const void* shared, bool in_flight) {
  SharedByte* bytes = &shared_history[shared_bytes().offset_of(shared)];
  for (int i = 0; i < 16; ++i) bytes[i].in_flight = in_flight ? blocks.back().start : 0;
}

void forget(const Allocation& allocation) {
  global_history().erase(&allocation);
}

}  // namespace simt::races
