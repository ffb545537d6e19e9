// covey_probe RECORD: writes what this machine's GPU answers.
#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "tests/simt/probe/readings.hpp"

int main(int count, char** words) try {
  if (count != 2) throw std::runtime_error{"usage: covey_probe RECORD"};
  const simt::Readings readings = simt::take_readings();
  std::ofstream record{words[1]};
  simt::write_record(record, readings);
  if (!record.flush()) throw std::runtime_error{std::string{"cannot write "} + words[1]};
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
