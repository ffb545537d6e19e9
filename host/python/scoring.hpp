#pragma once

#include <nanobind/nanobind.h>

namespace covey::python {

void bind_scoring(nanobind::module_& module);

}  // namespace covey::python
