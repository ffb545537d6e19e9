// A race is two threads on one byte, one of them writing, not both atomically, with no barrier
// between. Between blocks, a __threadfence after the write counts as the barrier. Of global memory
// only writes are remembered: a read that comes too early shows in another order.
#pragma once

#include "tests/simt/model/trace.hpp"

namespace simt::races {

void begin_kernel();
void begin_block();
void block_barrier();
void warp_barrier(unsigned lanes);
void fence();
/// Also fails on a read of bytes that the block has not written.
void shared_access(const Access& access);
void global_access(const Access& access, const Allocation& allocation);
/// For the 16 bytes that a cp.async fills.
void set_in_flight(const void* shared, bool in_flight);
void forget(const Allocation& allocation);

}  // namespace simt::races
