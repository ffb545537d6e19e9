#pragma once

#include <nanobind/nanobind.h>

namespace covey::python {

/// A fitted model: what it says of new rows, and its file.
void bind_model(nanobind::module_& module);

}  // namespace covey::python
