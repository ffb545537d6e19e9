// wgmma. Each warp multiplies its own 16 rows, at the wait, which is the last moment allowed. Until
// then its sums hold NaN, and no operand may change.
#include "tests/simt/model/warpgroups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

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

constexpr int columns = 64;
constexpr int group_warps = 4;
constexpr std::uint64_t descriptor_fields = 0x3fff'3fff'3fff;
constexpr std::uint32_t in_flight_bits = 0x7fc0dead;

struct LaneCall {
  float* d;
  const std::uint32_t* a;
  std::uint64_t descriptor;
};

/// B, as 16-byte lines [column][half of the features].
using Lines = std::array<std::array<std::uint16_t, 8>, 2L * columns>;

struct Product {
  std::array<LaneCall, warpSize> lanes;
  std::array<std::array<std::uint32_t, 4>, warpSize> a;
  Lines b;
};

/// A warp's accumulators while they are in flight, by lane 0's address of them.
using Sums = std::array<MmaTile, columns / 8>;

struct WarpState {
  std::vector<Product> products;
  std::size_t committed = 0;
  std::map<const float*, Sums> sums;
  bool is_fenced = false;
  /// Of all its calls so far, which must be the same in a warpgroup.
  std::uint64_t digest = 0;
};

std::array<WarpState, max_block_threads / warpSize> warps;
/// By line of shared memory: 1 + the thread whose fence it awaits.
std::vector<int> unfenced;
std::array<std::vector<std::size_t>, max_block_threads> lines_of_thread;

WarpState& enter(unsigned lanes, std::uint64_t call) {
  if (machine().compute_capability != 90) fail("wgmma needs compute capability 9.0 exactly");
  if (lanes != all_lanes) fail("wgmma needs all 32 lanes of the warp");
  WarpState& warp = warps.at(running_thread() / warpSize);
  warp.digest = warp.digest * 0x9e3779b97f4a7c15 + call;
  return warp;
}

const std::byte* line_of(std::uint64_t descriptor, int line) {
  return shared_bytes().data() + wgmma_b_byte(descriptor, line % 2 * 8, line / 2);
}

Lines read_lines(std::uint64_t descriptor) {
  Lines lines;
  for (int i = 0; i < std::ssize(lines); ++i) {
    const std::byte* line = line_of(descriptor, i);
    require_shared_line(line, "wgmma");
    const std::size_t index = shared_bytes().offset_of(line) / 16;
    if (index < unfenced.size() && unfenced[index] != 0) {
      fail("wgmma reads " + describe_address(line) + " with no proxy fence after its cp.async");
    }
    std::memcpy(lines[i].data(), line, 16);
  }
  return lines;
}

float& sum_at(Sums& sums, int lane, int element) {
  const Cell cell = wgmma_d_cell(lane, element);
  return sums.at(cell.column / 8).c[cell.row][cell.column % 8];
}

void start(const LaneOperands& operands, unsigned lanes) {
  const LaneCall& first = *static_cast<const LaneCall*>(operands[0]);
  WarpState& warp = enter(lanes, first.descriptor);
  if (!warp.is_fenced) fail("wgmma with no wgmma_fence since its registers were last used");
  if ((first.descriptor & ~descriptor_fields) != 0) fail("a swizzled descriptor is not modelled");
  Product& product = warp.products.emplace_back();
  product.b = read_lines(first.descriptor);
  const auto [sums, is_new] = warp.sums.try_emplace(first.d);
  for (int lane = 0; lane < warpSize; ++lane) {
    const LaneCall& call = product.lanes[lane] = *static_cast<const LaneCall*>(operands[lane]);
    if (call.descriptor != first.descriptor) fail("the lanes of a wgmma differ in the descriptor");
    std::copy_n(call.a, 4, product.a[lane].begin());
    for (int i = 0; is_new && i < columns / 2; ++i) {
      sum_at(sums->second, lane, i) =
          std::exchange(call.d[i], std::bit_cast<float>(in_flight_bits));
    }
  }
}

void multiply(const Product& product, Sums& sums) {
  if (read_lines(product.lanes[0].descriptor) != product.b) {
    fail("shared memory changed before the wait for the wgmma that reads it");
  }
  float a[16][16];
  for (int lane = 0; lane < warpSize; ++lane) {
    if (!std::equal(product.a[lane].begin(), product.a[lane].end(), product.lanes[lane].a)) {
      fail("the registers of A changed before the wait for their wgmma");
    }
    for (int i = 0; i < 8; ++i) at(a, mma_a_cell(lane, i)) = half_in(product.a[lane].data(), i);
  }
  const std::uint64_t key =
      machine().seed << 40 ^ (blockIdx.x * warpSize + running_thread() / warpSize);
  for (int octet = 0; octet < columns / 8; ++octet) {
    MmaTile& tile = sums.at(octet);
    std::memcpy(tile.a, a, sizeof a);
    for (int i = 0; i < 16 * 8; ++i) {
      const int k = i / 8;
      tile.b[k][i % 8] = half_value(product.b[2 * (8 * octet + i % 8) + k / 8][k % 8]);
    }
    multiply_add(tile, machine().faulty_wgmma ? Arithmetic::faulty : machine().arithmetic, key);
  }
  state().counters.mma_instructions += columns / 8;
  ++state().counters.wgmma_instructions;
}

void finish(const LaneOperands& /*operands*/, unsigned lanes) {
  WarpState& warp = enter(lanes, 1);
  if (warp.committed < warp.products.size()) fail("wgmma_wait ignores what is not committed");
  for (const Product& product : warp.products) multiply(product, warp.sums.at(product.lanes[0].d));
  for (const Product& product : warp.products) {
    auto sums = warp.sums.extract(product.lanes[0].d);
    for (int i = 0; sums && i < warpSize * columns / 2; ++i) {
      float& sum = product.lanes[i % warpSize].d[i / warpSize];
      if (std::bit_cast<std::uint32_t>(sum) != in_flight_bits) {
        fail("the sums of a wgmma were written before its wait");
      }
      sum = sum_at(sums.mapped(), i % warpSize, i / warpSize);
    }
  }
  warp.products.clear();
  warp.committed = 0;
  warp.is_fenced = false;
}

}  // namespace

std::uint32_t shared_address(const void* pointer) {
  const Untraced untraced;
  return static_cast<std::uint32_t>(shared_bytes().offset_of(pointer));
}

void wgmma_m64n64k16(float (&d)[32], const std::uint32_t (&a)[4], std::uint64_t b, Site site) {
  static constexpr Collective wgmma{"wgmma", start};
  const Untraced untraced;
  // The tensor core reads whole matrices, as eight lanes in a row would.
  for (int i = running_thread() % warpSize; i < 2 * columns; i += warpSize) {
    trace::access({.address = line_of(b, i / 16 * 16 + i % 8 * 2 + i / 8 % 2),
                   .bytes = 16,
                   .caller = __builtin_return_address(0)});
  }
  LaneCall mine{d, a, b};
  meet_warp(wgmma, all_lanes, &mine, site);
}

void wgmma_fence(Site site) {
  static constexpr Collective fence{
      "wgmma_fence", [](const LaneOperands&, unsigned lanes) { enter(lanes, 2).is_fenced = true; }};
  meet_warp(fence, all_lanes, nullptr, site);
}

void wgmma_commit(Site site) {
  static constexpr Collective commit{"wgmma_commit", [](const LaneOperands&, unsigned lanes) {
                                       WarpState& warp = enter(lanes, 3);
                                       warp.committed = warp.products.size();
                                     }};
  meet_warp(commit, all_lanes, nullptr, site);
}

void wgmma_wait(Site site) {
  static constexpr Collective wait{"wgmma_wait", finish};
  meet_warp(wait, all_lanes, nullptr, site);
}

void await_proxy_fence(const void* shared) {
  if (machine().compute_capability != 90) return;
  const std::size_t line = shared_bytes().offset_of(shared) / 16;
  unfenced.resize(std::max(unfenced.size(), line + 1));
  if (std::exchange(unfenced[line], running_thread() + 1) == running_thread() + 1) return;
  lines_of_thread.at(running_thread()).push_back(line);
}

void fence_async_proxy() {
  const Untraced untraced;
  std::vector<std::size_t>& lines = lines_of_thread.at(running_thread());
  for (const std::size_t line : lines) {
    if (unfenced[line] == running_thread() + 1) unfenced[line] = 0;
  }
  lines.clear();
}

void check_warpgroups(bool block_ends) {
  if (machine().compute_capability != 90) return;
  for (std::size_t w = 0; w < warps.size(); ++w) {
    if (warps[w].digest != warps[w - w % group_warps].digest) {
      fail(fmt::format("warp {} made other wgmma calls than the first of its warpgroup", w));
    }
    // Legal at a barrier, but the registers that ptxas then reuses cannot be seen from here.
    if (!warps[w].products.empty()) fail("a wgmma is in flight at a barrier or the kernel's end");
  }
  if (!block_ends) return;
  warps = {};
  if (unfenced.empty()) return;
  unfenced.clear();
  for (std::vector<std::size_t>& lines : lines_of_thread) lines.clear();
}

}  // namespace simt
