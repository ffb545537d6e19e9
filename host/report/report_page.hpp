#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "covey/error.hpp"
#include "host/output/json.hpp"

namespace covey {

/// The file from which a sweep's report is drawn, and the version of its layout.
inline constexpr const char* sweep_figures_name = "figures.json";
inline constexpr int sweep_figures_version = 1;

/// Set if this build cannot make reports.
std::optional<Problem> why_no_reports();

/// One HTML file that needs no other. `kind` names the function in host/report/page that draws
/// `figures`: "fit", "choice", "sweep" or "bench".
std::string report_page(std::string_view kind, const Json& figures);

}  // namespace covey
