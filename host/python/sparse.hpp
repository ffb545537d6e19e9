#pragma once

#include "host/python/arrays.hpp"

namespace covey::python {

/// Sparse rows from the arrays of a CSR matrix, and from texts under a model's vocabulary.
void bind_sparse(nb::module_& module);

}  // namespace covey::python
