#pragma once

#include <filesystem>

#include "host/options/option.hpp"
#include "host/output/json.hpp"

namespace covey {

/// What the report of the fit in `folder` draws. Its size does not grow with the rows. If those
/// cannot be read again, it has the centres alone, and a warning says why.
Json fit_figures(const std::filesystem::path& folder, const Json& result, Words& warnings);

}  // namespace covey
