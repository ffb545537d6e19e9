// What the probe gives the tensor cores, as raw registers, so that it assumes no layout.
#pragma once

#include <cstdint>
#include <vector>

namespace simt {

struct MmaRegisters {
  std::uint32_t a[4];
  std::uint32_t b[2];
};

/// Each of `warps` warps adds `steps` products to its accumulators.
struct MmaChain {
  static constexpr int warps = 8;

  const char* name;
  int steps;
  /// [warps, steps, 32]
  std::vector<MmaRegisters> factors;
  /// [warps, 32, 4]
  std::vector<float> start;
};

/// The same on every machine.
std::vector<MmaChain> mma_chains();

}  // namespace simt
