#include "tests/simt/probe/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tests/simt/control.hpp"
#include "tests/simt/device/half.hpp"
#include "tests/simt/model/layouts.hpp"
#include "tests/simt/probe/mma_inputs.hpp"

namespace simt {
namespace {

std::vector<std::string> differences(const Readings& card, Arithmetic arithmetic) {
  const ScopedMachine machine{
      {.compute_capability = card.compute_capability, .arithmetic = arithmetic}};
  std::vector<std::string> found;
  for (const auto& [name, model] : take_readings().cases) {
    const auto read = card.cases.find(name);
    if (read == card.cases.end() || read->second.size() != model.size()) {
      found.push_back(name + " is missing from the record, or of another length");
      continue;
    }
    const auto [ours, theirs] = std::ranges::mismatch(model, read->second);
    if (ours == model.end()) continue;
    found.push_back(fmt::format("{}, word {}: the card gave {:08x} and the model {:08x}", name,
                                ours - model.begin(), *theirs, *ours));
  }
  return found;
}

/// A subnormal factor errs like the least normal one.
double size_of(double half) {
  return half == 0 ? 0 : std::max(std::fabs(half), 0x1p-14);
}

double share_of_bound(const MmaChain& chain, int warp, const Words& results) {
  double sum[16][8] = {};
  double size[16][8] = {};
  for (int step = 0; step < chain.steps; ++step) {
    double a[16][16];
    double b[16][8];
    for (int lane = 0; lane < 32; ++lane) {
      const MmaRegisters& mine = chain.factors[32 * (warp * chain.steps + step) + lane];
      for (int i = 0; i < 8; ++i) at(a, mma_a_cell(lane, i)) = half_in(mine.a, i);
      for (int i = 0; i < 4; ++i) at(b, mma_b_cell(lane, i)) = half_in(mine.b, i);
    }
    for (int cell = 0; cell < 16 * 8; ++cell) {
      const int m = cell / 8;
      const int n = cell % 8;
      for (int k = 0; k < 16; ++k) {
        sum[m][n] += a[m][k] * b[k][n];
        size[m][n] += size_of(a[m][k]) * size_of(b[k][n]);
      }
    }
  }
  double worst = 0;
  for (int i = 0; i < 32 * 4; ++i) {
    const Cell cell = mma_c_cell(i / 4, i % 4);
    const double start = chain.start[32 * 4 * warp + i];
    const double exact = start + at(sum, cell);
    if (!std::isfinite(exact)) continue;
    const double error = std::fabs(std::bit_cast<float>(results[32 * 4 * warp + i]) - exact);
    const double bound = 16 * chain.steps * 0x1p-22 * (std::fabs(start) + at(size, cell));
    if (std::isnan(error)) return std::numeric_limits<double>::infinity();
    if (error > 0) worst = std::max(worst, error / bound);
  }
  return worst;
}

}  // namespace

Replay replay(const Readings& card) {
  const Replay a100{"A100", differences(card, Arithmetic::a100)};
  const Replay h100{"H100", differences(card, Arithmetic::h100)};
  Replay best = h100.differences.size() < a100.differences.size() ? h100 : a100;
  for (const MmaChain& chain : mma_chains()) {
    for (const std::string prefix : {"", "wg"}) {
      const auto read = card.cases.find(prefix + chain.name);
      if (read == card.cases.end() || read->second.size() != chain.start.size()) continue;
      for (int warp = 0; warp < MmaChain::warps; ++warp) {
        best.share_of_bound =
            std::max(best.share_of_bound, share_of_bound(chain, warp, read->second));
      }
    }
  }
  return best;
}

}  // namespace simt
