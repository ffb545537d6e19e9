#pragma once

#include <nanobind/nanobind.h>

namespace covey::python {

void bind_detection(nanobind::module_& module);

}  // namespace covey::python
