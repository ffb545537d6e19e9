// covey_probe_replay RECORD: says whether the emulated GPU gives the same bits.
#include <fmt/core.h>

#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "tests/simt/probe/replay.hpp"

int main(int count, char** words) try {
  std::ifstream record{count == 2 ? words[1] : ""};
  if (!record) throw std::runtime_error{"usage: covey_probe_replay RECORD, a file that exists"};
  const simt::Readings card = simt::read_record(record);
  const simt::Replay replay = simt::replay(card);
  for (const std::string& difference : replay.differences) fmt::print("{}\n", difference);
  fmt::print("{} of {} cases differ from the {} model; mma errors reach {:.2f} of their bound\n",
             replay.differences.size(), card.cases.size(), replay.arithmetic,
             replay.share_of_bound);
  return replay.agrees() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
