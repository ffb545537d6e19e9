#include "tests/simt/model/block.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include "tests/simt/model/async_copies.hpp"
#include "tests/simt/model/fiber.hpp"
#include "tests/simt/model/memory.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"
#include "tests/simt/model/trace.hpp"
#include "tests/simt/model/warpgroups.hpp"

namespace simt {
namespace {

struct Thread {
  /// Null before it starts and after it ends.
  Fiber* fiber = nullptr;
  uint3 index{};
  /// What it waits at; the collective is null at a block's barrier.
  unsigned mask = 0;
  const Collective* collective = nullptr;
  Site site;
};

struct Warp {
  unsigned alive = 0;
  unsigned waiting = 0;
  LaneOperands operands{};
};

bool same_line(Site a, Site b) {
  return a.line() == b.line() && a.file_name() == b.file_name();
}

/// Released threads go on top of a stack, so one warp runs as far ahead of the others as it may.
class Scheduler {
 public:
  void run(const Call& call) {
    const int count = static_cast<int>(volume(blockDim));
    const int warp_count = (count + warpSize - 1) / warpSize;
    for (int t = 0; t < count; ++t) threads_[t].index = position_in(blockDim, t);
    for (int w = 0; w < warp_count; ++w) {
      warps_[w].alive = all_lanes >> std::max(0, (w + 1) * warpSize - count);
    }
    warp_order_ = running_order(warp_count);
    lane_order_ = running_order(warpSize);
    alive_ = count;
    call_ = &call;
    release_block();
    run_next();
    if (alive_ > 0) fail("deadlock" + describe_waiting());
  }

  void leave() { call_ = nullptr; }
  const Call* call() const { return call_; }
  int thread() const { return current_; }
  const Fiber& fiber() const { return *running_; }

  BarrierVotes meet_block(bool vote, Site site) {
    if (votes_.threads > 0 && !same_line(site, barrier_site_)) {
      fail(fmt::format("divergent barrier: some threads wait at {}, and others at {}",
                       describe(barrier_site_), describe(site)));
    }
    barrier_site_ = site;
    threads_[current_].collective = nullptr;
    threads_[current_].site = site;
    votes_.yes += vote ? 1 : 0;
    ++votes_.threads;
    try_barrier();
    run_next();
    return result_;
  }

  void meet_warp(const Collective& collective, unsigned mask, void* operand, Site site) {
    const int lane = current_ % warpSize;
    if ((mask >> lane & 1) == 0) {
      fail(fmt::format("lane {} is missing from the mask {:#010x} of its own {} at {}", lane, mask,
                       collective.name, describe(site)));
    }
    Thread& thread = threads_[current_];
    thread.mask = mask;
    thread.collective = &collective;
    thread.site = site;
    Warp& warp = warps_[current_ / warpSize];
    warp.operands[lane] = operand;
    warp.waiting |= 1U << lane;
    if ((mask & warp.alive & ~warp.waiting) == 0) try_collective(current_ / warpSize, thread);
    run_next();
  }

  /// A thread that never waits hands its fiber to the next one, with no switch.
  [[noreturn]] void work() {
    for (;;) {
      trace::in_kernel_code = trace::enabled;
      call_->run(call_->kernel, call_->arguments.get());
      trace::in_kernel_code = false;
      end_thread();
      run_next();
    }
  }

 private:
  void run_next() {
    Fiber* next = &host_;
    if (ready_count_ > 0) {
      current_ = ready_[--ready_count_];
      Thread& thread = threads_[current_];
      if (thread.fiber == nullptr) thread.fiber = idle_fiber();
      threadIdx = thread.index;
      next = thread.fiber;
    }
    std::exchange(running_, next)->switch_to(*next);
  }

  Fiber* idle_fiber();

  void release_warp(int w, unsigned lanes) {
    for (const auto lane : std::views::reverse(lane_order_)) {
      if ((lanes >> lane & 1) != 0) ready_[ready_count_++] = w * warpSize + static_cast<int>(lane);
    }
  }

  void release_block() {
    for (const auto w : std::views::reverse(warp_order_)) {
      release_warp(static_cast<int>(w), warps_[w].alive);
    }
  }

  void try_barrier() {
    if (votes_.threads == 0 || votes_.threads < alive_) return;
    result_ = std::exchange(votes_, {});
    check_warpgroups(/*block_ends=*/false);
    trace::block_barrier();
    release_block();
  }

  /// Completes the collective that `waiter` is at, if all of its lanes are there.
  void try_collective(int w, const Thread& waiter) {
    Warp& warp = warps_[w];
    const unsigned lanes = waiter.mask & warp.alive;
    if ((lanes & ~warp.waiting) != 0) return;
    bool all_there = true;
    for_each_lane(lanes, [&](int lane) {
      const Thread& other = threads_[w * warpSize + lane];
      if (other.mask != waiter.mask) {
        all_there = false;
      } else if (other.collective != waiter.collective ||
                 !(same_line(other.site, waiter.site) ||
                   waiter.collective->allows_different_lines)) {
        fail(fmt::format("divergent warp: {} at {} meets {} at {}", waiter.collective->name,
                         describe(waiter.site), other.collective->name, describe(other.site)));
      }
    });
    if (!all_there) return;
    waiter.collective->combine(warp.operands, lanes);
    if (trace::enabled && lanes == warp.alive) trace::warp_converged(w);
    warp.waiting &= ~lanes;
    release_warp(w, lanes);
  }

  /// An ended thread counts as arrived, wherever others wait for it.
  void end_thread() {
    const int w = current_ / warpSize;
    Warp& warp = warps_[w];
    idle_.push_back(std::exchange(threads_[current_].fiber, nullptr));
    drop_async_copies(current_);
    warp.alive &= ~(1U << current_ % warpSize);
    --alive_;
    for_each_lane(warp.waiting, [&](int lane) {
      if ((warp.waiting >> lane & 1) != 0) try_collective(w, threads_[w * warpSize + lane]);
    });
    try_barrier();
  }

  std::string describe_waiting() const {
    std::map<std::string, std::vector<std::size_t>> places;
    for (std::size_t t = 0; t < threads_.size(); ++t) {
      const Thread& thread = threads_[t];
      if (thread.fiber == nullptr) continue;
      const std::string what =
          thread.collective == nullptr
              ? "__syncthreads"
              : fmt::format("{} with mask {:#010x}", thread.collective->name, thread.mask);
      places[what + " at " + describe(thread.site)].push_back(t);
    }
    std::string text;
    for (const auto& [place, waiting] : places) {
      text += fmt::format("\n  {} threads, from {} on, wait in {}", waiting.size(), waiting.front(),
                          place);
    }
    return text;
  }

  const Call* call_ = nullptr;
  std::array<Thread, max_block_threads> threads_;
  std::array<Warp, max_block_threads / warpSize> warps_;
  std::vector<std::size_t> warp_order_;
  std::vector<std::size_t> lane_order_;
  std::array<int, max_block_threads> ready_{};
  int ready_count_ = 0;
  int current_ = 0;
  int alive_ = 0;

  BarrierVotes votes_;
  BarrierVotes result_;
  Site barrier_site_;

  Fiber host_;
  Fiber* running_ = &host_;
  std::vector<Fiber*> idle_;
};

/// Made by the first block and never destroyed, since its fibers never end.
Scheduler* scheduler = nullptr;

Fiber* Scheduler::idle_fiber() {
  if (idle_.empty()) return new Fiber{[] { scheduler->work(); }};
  Fiber* fiber = idle_.back();
  idle_.pop_back();
  return fiber;
}

}  // namespace

std::vector<std::size_t> running_order(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (machine().order == Order::reversed) std::ranges::reverse(order);
  if (machine().order == Order::shuffled) std::ranges::shuffle(order, state().shuffler);
  return order;
}

void run_block(const Call& call, std::size_t shared_size) {
  if (scheduler == nullptr) scheduler = new Scheduler;
  shared_bytes().resize(shared_size);
  block_shared_memory = shared_bytes().data();
  trace::begin_block();
  scheduler->run(call);
  check_warpgroups(/*block_ends=*/true);
  trace::block_barrier();
  shared_bytes().check_margins();
  scheduler->leave();
}

const Call* running_call() {
  return scheduler != nullptr ? scheduler->call() : nullptr;
}

int running_thread() {
  return scheduler->thread();
}

bool is_on_running_stack(const void* address) {
  return scheduler->fiber().holds(address);
}

BarrierVotes meet_block(bool vote, Site site) {
  const Untraced untraced;
  return scheduler->meet_block(vote, site);
}

void meet_warp(const Collective& collective, unsigned mask, void* operand, Site site) {
  const Untraced untraced;
  scheduler->meet_warp(collective, mask, operand, site);
}

void require_ampere(const char* instruction) {
  if (machine().compute_capability < 80) {
    fail(fmt::format("{} needs compute capability 8.0", instruction));
  }
}

}  // namespace simt
