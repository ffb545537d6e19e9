// covey_probe: prints the record of a GPU.
#include <exception>
#include <iostream>

#include "tests/simt/probe/readings.hpp"

int main() try {
  simt::write_record(std::cout, simt::take_readings());
  return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
