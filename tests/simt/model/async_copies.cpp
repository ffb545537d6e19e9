// cp.async. A destination is poisoned when the copy starts, and filled when its thread waits.
#include "tests/simt/model/async_copies.hpp"

#include <algorithm>
#include <cstring>

#include "tests/simt/device/instructions.hpp"
#include "tests/simt/model/block.hpp"
#include "tests/simt/model/memory.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"
#include "tests/simt/model/trace.hpp"
#include "tests/simt/model/warpgroups.hpp"

namespace simt {
namespace {

struct Copy {
  void* target;
  const void* source;
  std::size_t source_bytes;
  std::array<std::byte, 16> data;
  std::int64_t group;
  const void* caller;
};

struct CopiesInFlight {
  std::vector<Copy> copies;
  /// Also the number of the group that is still open.
  std::int64_t committed = 0;
};

std::array<CopiesInFlight, max_block_threads> in_flight;

void complete(const Copy& copy) {
  if (copy.source_bytes > 0 && std::memcmp(copy.data.data(), copy.source, copy.source_bytes) != 0) {
    fail("the source of a cp.async changed before the wait" + describe_caller(copy.caller));
  }
  if (machine().delivery == Delivery::at_wait) std::memcpy(copy.target, copy.data.data(), 16);
  await_proxy_fence(copy.target);
  trace::copy_arrived(copy.target, copy.caller);
}

}  // namespace

void cp_async_16(void* shared, const void* global, int source_bytes) {
  const Untraced untraced;
  require_ampere("cp.async");
  require_shared_line(shared, "cp.async");
  if (source_bytes < 0 || source_bytes > 16) fail("cp.async takes 0 to 16 source bytes");
  if (reinterpret_cast<std::uintptr_t>(global) % 16 != 0) {
    fail("cp.async is misaligned: " + describe_address(global));
  }
  CopiesInFlight& mine = in_flight[running_thread()];
  Copy copy{.target = shared,
            .source = global,
            .source_bytes = static_cast<std::size_t>(source_bytes),
            .data = {},
            .group = mine.committed,
            .caller = __builtin_return_address(0)};
  if (source_bytes > 0) {
    allocation_holding(global, copy.source_bytes, "cp.async");
    std::memcpy(copy.data.data(), global, copy.source_bytes);
    trace::access({.address = global, .bytes = copy.source_bytes, .caller = copy.caller});
  }
  trace::copy_started(shared, copy.caller);
  if (machine().delivery == Delivery::at_issue) {
    std::memcpy(shared, copy.data.data(), 16);
  } else {
    std::memset(shared, poison, 16);
  }
  mine.copies.push_back(copy);
}

void cp_async_commit() {
  const Untraced untraced;
  require_ampere("cp.async");
  ++in_flight[running_thread()].committed;
}

void wait_for_groups(int pending_groups) {
  const Untraced untraced;
  require_ampere("cp.async");
  CopiesInFlight& mine = in_flight[running_thread()];
  const auto first_pending = std::ranges::find_if(
      mine.copies, [&](const Copy& copy) { return copy.group >= mine.committed - pending_groups; });
  std::for_each(mine.copies.begin(), first_pending, complete);
  mine.copies.erase(mine.copies.begin(), first_pending);
}

void drop_async_copies(int thread) {
  in_flight[thread].copies.clear();
}

}  // namespace simt
