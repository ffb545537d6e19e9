#include <istream>
#include <ostream>
#include <sstream>
#include <stdexcept>

#include "tests/simt/probe/readings.hpp"

namespace simt {

void write_record(std::ostream& out, const Readings& readings) {
  out << readings.compute_capability << ' ' << readings.card << '\n' << std::hex;
  for (const auto& [name, words] : readings.cases) {
    out << name;
    for (const std::uint32_t word : words) out << ' ' << word;
    out << '\n';
  }
  out << std::dec;
}

Readings read_record(std::istream& in) {
  Readings readings;
  if (!std::getline(in >> readings.compute_capability >> std::ws, readings.card)) {
    throw std::runtime_error{"this is not a record that covey_probe wrote"};
  }
  for (std::string line; std::getline(in, line);) {
    std::istringstream fields{line};
    std::string name;
    fields >> name >> std::hex;
    for (std::uint32_t word = 0; fields >> word;) readings.cases[name].push_back(word);
  }
  return readings;
}

}  // namespace simt
