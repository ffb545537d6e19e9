// Stands in for CUDA's header, and for what nvcc itself provides, when g++ compiles a .cu file.
#pragma once

#include "tests/simt/device/atomics.hpp"
#include "tests/simt/device/collectives.hpp"
#include "tests/simt/device/intrinsics.hpp"
#include "tests/simt/device/language.hpp"
#include "tests/simt/device/runtime_api.hpp"
#include "tests/simt/device/vector_types.hpp"
