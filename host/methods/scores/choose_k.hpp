#pragma once

#include "covey/scores.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

void check_options(const KRange& range, const MatrixView& rows);
JobSize job_size(const KRange& range, const MatrixView& rows);
KChoice choose_k(Engine& engine, const KRange& range, std::uint64_t seed);

}  // namespace covey
