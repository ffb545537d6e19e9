// covey_planted NAME right|wrong: runs one of the planted programs on a GPU, to test a checker.
#include <algorithm>
#include <exception>
#include <iostream>
#include <string_view>

#include "tests/simt/kernels/planted.hpp"

int main(int count, char** words) {
  const auto bugs = simt::planted_bugs();
  const auto bug = std::ranges::find(bugs, std::string_view{count == 3 ? words[1] : ""},
                                     &simt::PlantedBug::name);
  if (bug == bugs.end()) {
    std::cerr << "usage: covey_planted NAME right|wrong, with a name from planted.cu\n";
    return 2;
  }
  const bool with_bug = std::string_view{words[2]} == "wrong";
  bool is_right = false;
  try {
    is_right = bug->run(with_bug);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  // compute-sanitizer gives its own exit status only for a program that succeeded.
  return is_right || with_bug ? 0 : 1;
}
