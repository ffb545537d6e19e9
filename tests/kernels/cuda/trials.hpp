// Hard assignments for the CUDA screens, as trials against the reference.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/cuda/screen_choice.hpp"
#include "tests/support/cases.hpp"

namespace covey::testing {

Result fit_by(cuda::Screen screen, const MatrixView& rows, const KMeans& method,
              const Compute& compute = {});

/// Each kind of data in both types, on shapes that reach every tensor-core kernel and are off its
/// tiles.
std::vector<Case> tensor_cases();

/// The centres start on rows, creep and then jump. Returns the first difference, or nothing.
std::string difference_as_centers_move(const MatrixView& rows, std::span<const double> weights,
                                       const Shape& shape, cuda::Screen screen);
void expect_same_as_reference(const Case& c, cuda::Screen screen);

/// Rows at every distance from the boundary between two centres, down to the last bit. All their
/// roundings to float16 lean the same way, which random rows never do.
void expect_exact_beside_boundaries(std::int64_t d, double offset, cuda::Screen screen);

/// Rows lie along the line between two centres, which then creep along it side by side. That uses
/// up each row's slack exactly as fast as its bound allows.
void expect_exact_as_a_boundary_sweeps(double offset);

}  // namespace covey::testing
