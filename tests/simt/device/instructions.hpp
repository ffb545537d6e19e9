// The models of the instructions in kernels/cuda/ptx.cuh.
#pragma once

#include <cstdint>

#include "tests/simt/device/language.hpp"

namespace simt {

void mma_m16n8k16(float (&d)[4], const std::uint32_t (&a)[4], const std::uint32_t (&b)[2],
                  Site site = Site::current());
void ldmatrix_x4(std::uint32_t (&r)[4], const void* shared_row, Site site = Site::current());
void cp_async_16(void* shared, const void* global, int source_bytes = 16);
void cp_async_commit();
void wait_for_groups(int pending_groups);

std::uint32_t shared_address(const void* pointer);
void wgmma_m64n64k16(float (&d)[32], const std::uint32_t (&a)[4], std::uint64_t b,
                     Site site = Site::current());
void wgmma_fence(Site site = Site::current());
void wgmma_commit(Site site = Site::current());
void wgmma_wait(Site site = Site::current());
void fence_async_proxy();

}  // namespace simt
