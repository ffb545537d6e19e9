#include "host/cli/program.hpp"

int main(int argc, char** argv) {
  return covey::cli::run_program({argv + 1, argv + argc});
}
