// mma and ldmatrix: moving values between lanes and matrices.
#include <fmt/core.h>

#include <cstring>

#include "tests/simt/device/instructions.hpp"
#include "tests/simt/model/block.hpp"
#include "tests/simt/model/layouts.hpp"
#include "tests/simt/model/memory.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"
#include "tests/simt/model/tensor_arithmetic.hpp"
#include "tests/simt/model/trace.hpp"

namespace simt {
namespace {

struct MmaOperands {
  float* d;
  const std::uint32_t* a;
  const std::uint32_t* b;
};

struct LoadOperands {
  std::uint32_t* registers;
  const void* row;
};

void require_whole_warp(const char* instruction, unsigned lanes) {
  require_ampere(instruction);
  if (lanes != all_lanes) fail(fmt::format("{} needs all 32 lanes of the warp", instruction));
}

void combine_mma(const LaneOperands& operands, unsigned lanes) {
  require_whole_warp("mma", lanes);
  MmaTile tile;
  for (int lane = 0; lane < warpSize; ++lane) {
    const auto& mine = *static_cast<const MmaOperands*>(operands[lane]);
    for (int i = 0; i < 8; ++i) at(tile.a, mma_a_cell(lane, i)) = half_in(mine.a, i);
    for (int i = 0; i < 4; ++i) at(tile.b, mma_b_cell(lane, i)) = half_in(mine.b, i);
    for (int i = 0; i < 4; ++i) at(tile.c, mma_c_cell(lane, i)) = mine.d[i];
  }
  const std::uint64_t warp =
      (std::uint64_t{blockIdx.y} << 20 ^ blockIdx.x) * warpSize + running_thread() / warpSize;
  multiply_add(tile, machine().arithmetic, machine().seed << 40 ^ warp);
  for (int lane = 0; lane < warpSize; ++lane) {
    const auto& mine = *static_cast<const MmaOperands*>(operands[lane]);
    for (int i = 0; i < 4; ++i) mine.d[i] = at(tile.c, mma_c_cell(lane, i));
  }
  ++state().counters.mma_instructions;
}

void combine_load(const LaneOperands& operands, unsigned lanes) {
  require_whole_warp("ldmatrix", lanes);
  const auto of = [&](int lane) { return static_cast<const LoadOperands*>(operands[lane]); };
  for (int lane = 0; lane < warpSize; ++lane) {
    for (int r = 0; r < 4; ++r) {
      const Cell cell = ldmatrix_cell(lane, 2 * r);
      std::memcpy(&of(lane)->registers[r],
                  static_cast<const std::uint16_t*>(of(cell.row)->row) + cell.column, 4);
    }
  }
}

}  // namespace

void mma_m16n8k16(float (&d)[4], const std::uint32_t (&a)[4], const std::uint32_t (&b)[2],
                  Site site) {
  static constexpr Collective mma{"mma", combine_mma};
  MmaOperands mine{d, a, b};
  meet_warp(mma, all_lanes, &mine, site);
}

void ldmatrix_x4(std::uint32_t (&r)[4], const void* shared_row, Site site) {
  static constexpr Collective load{"ldmatrix", combine_load};
  const Untraced untraced;
  require_shared_line(shared_row, "ldmatrix");
  trace::access({.address = shared_row, .bytes = 16, .caller = __builtin_return_address(0)});
  LoadOperands mine{r, shared_row};
  meet_warp(load, all_lanes, &mine, site);
}

}  // namespace simt
