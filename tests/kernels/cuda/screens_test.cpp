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

TEST_P(Screens, BoundsSkipNoRowThatABoundaryCrosses) {
  for (const double offset : {0.0, 1e9}) expect_exact_as_a_boundary_sweeps(offset);
}

// Restarts end at different times, clusters are refilled, and iterations are replayed.
TEST_P(Screens, WholeFitsWithBoundsMatchTheReference) {
  for (const Kind kind : {Kind::blobs, Kind::lattice, Kind::two_scales}) {
    const Matrix rows = Sample{kind, DType::float32, 400, 10, 3}.rows();
    const Matrix far =
        matrix_of(DType::float32, 5, 10, [](auto center, auto) { return 9 * center; });
    for (const KMeans& method :
         {KMeans{.k = 9, .init = Seeding::forgy, .n_init = 3, .max_iter = 12, .tol = 0},
          KMeans{.k = 5, .centers = far, .max_iter = 12, .tol = 0}}) {
      expect_same_fit(fit_by(cuda::Screen::tensor, rows, method),
                      fit(rows, method, {.compute = {.device = "reference"}}));
    }
  }
}

// From 33 clusters on, a warp closes each set's passes.
TEST_P(Screens, ManyClustersStopAndReportAsInTheReference) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, 500, 3, 5}.rows();
  const Matrix starts = matrix_of(DType::float64, 70, 3, [&](auto center, auto f) {
    return center % 33 == 32 ? 1e6 + center : rows(center, f);
  });
  for (const KMeans& method : {KMeans{.k = 70, .init = Seeding::forgy, .n_init = 3, .tol = 0.01},
                               KMeans{.k = 70, .centers = starts, .tol = 0.01}}) {
    expect_same_fit(fit_by(cuda::Screen::float32, rows, method),
                    fit(rows, method, {.compute = {.device = "reference"}}));
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, Screens, ::testing::Values("cuda"), backend_name);

}  // namespace
}  // namespace covey::testing
