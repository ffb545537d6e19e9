// Runs the threads of one block, each until it has to wait for others.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <vector>

#include "tests/simt/device/language.hpp"
#include "tests/simt/device/runtime_api.hpp"

namespace simt {

inline constexpr unsigned all_lanes = ~0U;

inline std::size_t volume(dim3 size) {
  return std::size_t{size.x} * size.y * size.z;
}

inline uint3 position_in(dim3 size, std::size_t index) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

template <class Visit>
void for_each_lane(unsigned mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

/// 0 to count - 1, in the machine's order.
std::vector<std::size_t> running_order(std::size_t count);

/// The built-in variables but threadIdx must be set.
void run_block(const Call& call, std::size_t shared_size);

/// Null outside a kernel.
const Call* running_call();
/// The index of the running thread in its block.
int running_thread();
bool is_on_running_stack(const void* address);

struct BarrierVotes {
  int yes = 0;
  int threads = 0;
};

/// Waits for every thread of the block that has not ended.
BarrierVotes meet_block(bool vote, Site site);

/// What each lane brought to a collective.
using LaneOperands = std::array<void*, warpSize>;

struct Collective {
  const char* name;
  /// Runs once, when all have arrived. `lanes` leaves out those that have ended.
  void (*combine)(const LaneOperands& operands, unsigned lanes);
  bool allows_different_lines = false;
};

/// Waits for the lanes in `mask`.
void meet_warp(const Collective& collective, unsigned mask, void* operand, Site site);

/// Fails on a machine before Ampere.
void require_ampere(const char* instruction);

}  // namespace simt
