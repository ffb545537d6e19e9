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

/// A record is a line for the card, and then one for each case.
void write_record(std::ostream& out, const Readings& readings);
/// Throws std::runtime_error if `in` holds no record.
Readings read_record(std::istream& in);

}  // namespace simt
