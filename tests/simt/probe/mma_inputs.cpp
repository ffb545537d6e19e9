#include "tests/simt/probe/mma_inputs.hpp"

#include <random>

#include "tests/simt/device/half.hpp"

namespace simt {
namespace {

/// The standard fixes this engine's output, but not that of its distributions.
using Random = std::mt19937;

std::uint32_t pair_of(std::uint32_t low, std::uint32_t high) {
  return low | high << 16;
}

/// Of either sign, with an exponent field from `Least` to `Most`; 15 stands for [1, 2).
template <int Least, int Most>
std::uint32_t any_half(Random& random) {
  const std::uint32_t exponent = Least + random() % (Most - Least + 1);
  return (random() & 0x83ff) | exponent << 10;
}

std::uint32_t small_integer(Random& random) {
  return half_bits(static_cast<int>(random() % 129) - 64);
}

std::uint32_t positive(Random& random) {
  return any_half<14, 15>(random) & 0x7fff;
}

std::uint32_t now_and_then_special(Random& random) {
  constexpr std::uint32_t specials[] = {0x7c00, 0xfc00, 0x7e00, 0x7bff, 0x8000, 0};
  const auto which = random() % 256;
  return which < std::size(specials) ? specials[which] : any_half<13, 16>(random);
}

/// The accumulators start as halves times `start_scale`.
MmaChain chain_of(const char* name, int steps, std::uint32_t (*half)(Random&), float start_scale) {
  Random random{1};  // NOLINT(bugprone-random-generator-seed): records must replay
  MmaChain chain{.name = name, .steps = steps};
  chain.factors.resize(std::size_t{MmaChain::warps} * steps * 32);
  chain.start.resize(std::size_t{MmaChain::warps} * 32 * 4);
  const auto pair = [&] {
    const std::uint32_t low = half(random);
    return pair_of(low, half(random));
  };
  for (MmaRegisters& lane : chain.factors) {
    for (std::uint32_t& a : lane.a) a = pair();
    for (std::uint32_t& b : lane.b) b = pair();
  }
  for (float& c : chain.start)
    c = start_scale * half_value(static_cast<std::uint16_t>(half(random)));
  return chain;
}

/// The two products of each pair of registers nearly cancel.
MmaChain cancelling_chain() {
  MmaChain chain = chain_of("mma_cancellation", 2, any_half<8, 22>, 0x1.234568p-12F);
  for (MmaRegisters& lane : chain.factors) {
    for (std::uint32_t& a : lane.a) a = pair_of(a & 0xffff, (a & 0xffff) ^ 0x8000 ^ (a >> 16 & 1));
    for (std::uint32_t& b : lane.b) b = pair_of(b & 0xffff, b & 0xffff);
  }
  return chain;
}

}  // namespace

std::vector<MmaChain> mma_chains() {
  constexpr float all_bits = 0x1.3579bcp0F;
  return {
      chain_of("mma_integers", 1, small_integer, 1),
      chain_of("mma_ordinary", 1, any_half<12, 16>, all_bits),
      chain_of("mma_wide_range", 1, any_half<1, 30>, 256 * all_bits),
      cancelling_chain(),
      chain_of("mma_subnormals", 1, any_half<0, 1>, 0x1p-16F * all_bits),
      chain_of("mma_long_sum", 64, positive, all_bits),
      chain_of("mma_not_finite", 1, now_and_then_special, all_bits),
  };
}

}  // namespace simt
