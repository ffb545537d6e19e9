#pragma once

namespace simt {

/// Forgets the copies that an ending thread never waited for.
void drop_async_copies(int thread);

}  // namespace simt
