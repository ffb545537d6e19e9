// Runs each modelled instruction on fixed inputs. Compiled by nvcc this reads a card, and compiled
// for the harness it reads the model.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

namespace simt {

using Words = std::vector<std::uint32_t>;

struct Readings {
  std::string card;
  /// 10 * major + minor.
  int compute_capability = 0;
  /// Raw registers, by the name of the case.
  std::map<std::string, Words> cases;
};

/// Of the current device.
Readings take_readings();

struct MmaChain;

/// Faults to plant, for the model to catch. nvcc's build knows only the missing proxy fence.
enum class WarpgroupBug : std::uint8_t {
  none,
  no_proxy_fence,
  no_fence,
  no_commit,
  no_wait,
  operand_changed,
  sum_written,
  one_warp_skips,
};

/// The chain's sums by wgmma, in the order in which mma gives them.
Words run_by_warpgroups(const MmaChain& chain, WarpgroupBug bug = WarpgroupBug::none);

/// A record is a line for the card, and then one for each case.
void write_record(std::ostream& out, const Readings& readings);
/// Throws std::runtime_error if `in` holds no record.
Readings read_record(std::istream& in);

}  // namespace simt
