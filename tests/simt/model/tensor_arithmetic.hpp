// What a tensor core computes. The truncating models follow Fasi, Higham, Mikaitis and Pranesh
// (PeerJ Computer Science 7:e330) and Khattak and Mikaitis (arXiv 2512.07004).
#pragma once

#include <cstdint>

#include "tests/simt/control.hpp"

namespace simt {

/// The operands of one mma.m16n8k16; A and B hold values of float16.
struct MmaTile {
  float a[16][16];
  float b[16][8];
  float c[16][8];
};

/// c += a b. A hostile error keeps its sign for one `key` and cell, so it grows along a chain.
void multiply_add(MmaTile& tile, Arithmetic arithmetic, std::uint64_t key);

}  // namespace simt
