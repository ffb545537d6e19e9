#pragma once

namespace simt {

/// Notes 16 bytes that the running thread's cp.async has filled, which wgmma cannot see yet.
void await_proxy_fence(const void* shared);
/// Fails unless the four warps of each warpgroup have made the same calls, and finished them.
void check_warpgroups(bool block_ends);

}  // namespace simt
