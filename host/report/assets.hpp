// What the build puts into every report.
#pragma once

#include <string_view>

namespace covey {

/// The files of host/report/page.
extern const std::string_view page_script;
extern const std::string_view page_style;

/// Plotly's JavaScript, in gzip and then base64. It is empty if the build did not find it.
extern const std::string_view packed_plotly;

}  // namespace covey
