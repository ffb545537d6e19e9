// Counts requests, sectors and bank conflicts. Lanes run one after another here, so a request is
// rebuilt from each lane's nth pass through one instruction since the warp was last together.
#pragma once

#include "tests/simt/model/trace.hpp"

namespace simt {

/// Makes `kernel` the one that the counts go to.
void count_launch(const void* kernel);
void count_shared(const Access& access);
void count_global(const Access& access, const Allocation& allocation);
void close_requests(int warp);
void forget_sectors(const Allocation& allocation);
void clear_traffic();

}  // namespace simt
