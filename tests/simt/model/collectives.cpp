#include "tests/simt/device/collectives.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tests/simt/model/block.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/trace.hpp"

namespace simt {
namespace {

struct Exchange {
  std::uint64_t value = 0;
  int source_lane = 0;
  std::uint64_t result = 0;
};

Exchange& at(const LaneOperands& operands, int lane) {
  return *static_cast<Exchange*>(operands[lane]);
}

std::uint64_t exchange(const Collective& collective, unsigned mask, Exchange mine, Site site) {
  meet_warp(collective, mask, &mine, site);
  return mine.result;
}

void combine_shuffle(const LaneOperands& operands, unsigned lanes) {
  for_each_lane(lanes, [&](int lane) {
    const int source = at(operands, lane).source_lane;
    if ((lanes >> source & 1) == 0) {
      fail(fmt::format("lane {} shuffles from lane {}, which is outside the mask or has ended",
                       lane, source));
    }
    at(operands, lane).result = at(operands, source).value;
  });
}

void combine_match(const LaneOperands& operands, unsigned lanes) {
  for_each_lane(lanes, [&](int lane) {
    Exchange& mine = at(operands, lane);
    for_each_lane(lanes, [&](int other) {
      if (at(operands, other).value == mine.value) mine.result |= 1U << other;
    });
  });
}

template <Reduction Kind>
void combine_reduction(const LaneOperands& operands, unsigned lanes) {
  auto total = static_cast<std::int64_t>(at(operands, std::countr_zero(lanes)).value);
  for_each_lane(lanes & (lanes - 1), [&](int lane) {
    const auto value = static_cast<std::int64_t>(at(operands, lane).value);
    if (Kind == Reduction::add) total += value;
    if (Kind == Reduction::min) total = std::min(total, value);
    if (Kind == Reduction::max) total = std::max(total, value);
    if (Kind == Reduction::bit_and) total &= value;
    if (Kind == Reduction::bit_or) total |= value;
    if (Kind == Reduction::bit_xor) total ^= value;
  });
  for_each_lane(lanes, [&](int lane) { at(operands, lane).result = total; });
}

/// A lane with no source in its segment keeps its own value.
int source_lane(Shuffle kind, int lane, int operand, int width) {
  const int first = lane & -width;
  switch (kind) {
    case Shuffle::index:
      return first + operand % width;
    case Shuffle::up:
      return lane - operand >= first ? lane - operand : lane;
    case Shuffle::down:
      return lane + operand < first + width ? lane + operand : lane;
    case Shuffle::butterfly:
      return (lane ^ operand) < first + width ? lane ^ operand : lane;
  }
  return lane;
}

}  // namespace

std::uint64_t shuffle_bits(Shuffle kind, unsigned mask, std::uint64_t bits, unsigned operand,
                           int width, Site site) {
  static constexpr Collective shuffle{"a shuffle", combine_shuffle};
  if (width < 1 || width > warpSize || (width & (width - 1)) != 0) {
    fail("the width of a shuffle must be a power of two up to 32");
  }
  // The instruction reads only five bits of its operand.
  const int source =
      source_lane(kind, running_thread() % warpSize, static_cast<int>(operand % warpSize), width);
  return exchange(shuffle, mask, {.value = bits, .source_lane = source}, site);
}

unsigned match_bits(unsigned mask, std::uint64_t bits, Site site) {
  static constexpr Collective match{"__match_any_sync", combine_match};
  return static_cast<unsigned>(exchange(match, mask, {.value = bits}, site));
}

std::int64_t reduce(Reduction kind, unsigned mask, std::int64_t value, Site site) {
  static constexpr Collective reductions[] = {
      {"__reduce_add_sync", combine_reduction<Reduction::add>},
      {"__reduce_min_sync", combine_reduction<Reduction::min>},
      {"__reduce_max_sync", combine_reduction<Reduction::max>},
      {"__reduce_and_sync", combine_reduction<Reduction::bit_and>},
      {"__reduce_or_sync", combine_reduction<Reduction::bit_or>},
      {"__reduce_xor_sync", combine_reduction<Reduction::bit_xor>},
  };
  const Collective& reduction = reductions[static_cast<int>(kind)];
  require_ampere(reduction.name);
  return static_cast<std::int64_t>(
      exchange(reduction, mask, {.value = static_cast<std::uint64_t>(value)}, site));
}

}  // namespace simt

void __syncthreads(simt::Site site) {
  simt::meet_block(false, site);
}

int __syncthreads_count(int predicate, simt::Site site) {
  return simt::meet_block(predicate != 0, site).yes;
}

int __syncthreads_or(int predicate, simt::Site site) {
  return __syncthreads_count(predicate, site) > 0 ? 1 : 0;
}

int __syncthreads_and(int predicate, simt::Site site) {
  const simt::BarrierVotes votes = simt::meet_block(predicate != 0, site);
  return votes.yes == votes.threads ? 1 : 0;
}

void __syncwarp(unsigned mask, simt::Site site) {
  static constexpr simt::Collective barrier{
      .name = "__syncwarp",
      .combine = [](const simt::LaneOperands&,
                    unsigned lanes) { simt::trace::warp_barrier(lanes); },
      .allows_different_lines = true};
  simt::meet_warp(barrier, mask, nullptr, site);
}

unsigned __ballot_sync(unsigned mask, int predicate, simt::Site site) {
  static constexpr simt::Collective vote{"a vote",
                                         simt::combine_reduction<simt::Reduction::bit_or>};
  const unsigned bit = predicate != 0 ? 1U << simt::running_thread() % warpSize : 0;
  return static_cast<unsigned>(simt::exchange(vote, mask, {.value = bit}, site));
}

int __any_sync(unsigned mask, int predicate, simt::Site site) {
  return __ballot_sync(mask, predicate, site) != 0 ? 1 : 0;
}

int __all_sync(unsigned mask, int predicate, simt::Site site) {
  return __ballot_sync(mask, predicate == 0 ? 1 : 0, site) == 0 ? 1 : 0;
}
