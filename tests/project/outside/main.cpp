// A user's program, built against the installed library.
#include <covey/covey.hpp>
#include <iostream>

int main() {
  const float values[] = {0, 1, 2, 10, 11, 12};
  const covey::MatrixView rows{values, 6, 1};
  std::cout << covey::fit(rows, covey::KMeans{.k = 2}).objective << '\n';
  try {
    covey::fit(rows, covey::KMeans{.k = 7});
  } catch (const covey::ConfigError& error) {
    std::cout << error.problem().cause << '\n';
  }
}
