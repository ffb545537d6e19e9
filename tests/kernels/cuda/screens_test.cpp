// Each screen against the reference, on whichever GPU the program is linked with.
#include "kernels/cuda/cuda_backend.hpp"
#include "tests/kernels/cuda/trials.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using Screens = OnBackend;

TEST_P(Screens, TheTensorScreenMatchesTheReference) {
  for (const Case& c : tensor_cases()) expect_same_as_reference(c, cuda::Screen::tensor);
}

TEST_P(Screens, RoundingsThatLeanOneWayChangeNoLabel) {
  for (const cuda::Screen screen : {cuda::Screen::float32, cuda::Screen::tensor}) {
    for (const std::int64_t d : {16, 100, 300}) {
      for (const double offset : {0.0, 1e9}) expect_exact_beside_boundaries(d, offset, screen);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, Screens, ::testing::Values("cuda"), backend_name);

}  // namespace
}  // namespace covey::testing
