#pragma once

#include <nanobind/nanobind.h>

namespace covey::python {

/// Fits of a matrix or of a batch, and the fitness of a caller's population.
void bind_fitting(nanobind::module_& module);

}  // namespace covey::python
