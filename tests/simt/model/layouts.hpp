// Which matrix element each lane holds. No kernel may share this code: the two could then share a
// mistake. `element` counts a lane's values in operand order, the low half of a register first.
#pragma once

#include "tests/simt/device/half.hpp"

namespace simt {

struct Cell {
  int row;
  int column;
};

template <class T, int Rows, int Columns>
T& at(T (&matrix)[Rows][Columns], Cell cell) {
  return matrix[cell.row][cell.column];
}

inline float half_in(const std::uint32_t* registers, int element) {
  return half_value(static_cast<std::uint16_t>(registers[element / 2] >> 16 * (element % 2)));
}

/// Of A[16, 16] in mma.m16n8k16.
constexpr Cell mma_a_cell(int lane, int element) {
  return {lane / 4 + 8 * (element / 2 % 2), 2 * (lane % 4) + element % 2 + 8 * (element / 4)};
}

/// Of B[16, 8].
constexpr Cell mma_b_cell(int lane, int element) {
  return {2 * (lane % 4) + element % 2 + 8 * (element / 2), lane / 4};
}

/// Of C and D[16, 8].
constexpr Cell mma_c_cell(int lane, int element) {
  return {lane / 4 + 8 * (element / 2), 2 * (lane % 4) + element % 2};
}

/// Of a warp's 16 rows of D in wgmma.m64nNk16.
constexpr Cell wgmma_d_cell(int lane, int element) {
  return {lane / 4 + 8 * (element / 2 % 2), 2 * (lane % 4) + element % 2 + 8 * (element / 4)};
}

/// The byte of shared memory that holds B[k][n], by a descriptor of an unswizzled, K-major operand.
constexpr std::size_t wgmma_b_byte(std::uint64_t descriptor, int k, int n) {
  const auto field = [&](int first_bit) { return (descriptor >> first_bit & 0x3fff) * 16; };
  return field(0) + k / 8 * field(16) + n / 8 * field(32) + n % 8 * 16L + k % 8 * 2L;
}

/// For ldmatrix.x4; the row is the lane that gave its address.
constexpr Cell ldmatrix_cell(int lane, int element) {
  return {8 * (element / 2) + lane / 4, 2 * (lane % 4) + element % 2};
}

}  // namespace simt
