#pragma once

#include <memory>

#include "kernels/backend.hpp"

namespace covey {

/// The specification: plain float64 loops on one thread.
std::unique_ptr<Backend> make_reference_backend(const BackendOptions& options);

}  // namespace covey
