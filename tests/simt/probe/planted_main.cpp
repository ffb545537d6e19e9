// covey_planted NAME right|wrong: runs one of the planted programs on a GPU, to test a checker.
#include <exception>
#include <iostream>
#include <string_view>

#include "tests/simt/kernels/planted.hpp"

int main(int count, char** words) try {
  for (const simt::PlantedBug& bug : simt::planted_bugs()) {
    if (count == 3 && std::string_view{words[1]} == bug.name) {
      return bug.run(/*with_bug=*/std::string_view{words[2]} == "wrong") ? 0 : 1;
    }
  }
  std::cerr << "usage: covey_planted NAME right|wrong, with a name from planted.cu\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
