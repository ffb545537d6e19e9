#include "host/report/report_page.hpp"

#include <fmt/core.h>

#include "host/output/output_folder.hpp"
#include "host/report/assets.hpp"

namespace covey {
namespace {

// The policy lets the page reach nothing outside itself.
constexpr std::string_view page = R"({start}
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<link rel="icon" href="data:,">
<title>covey</title>
<style>{style}</style>
</head>
<body>
<main><noscript>This report needs JavaScript.</noscript></main>
<footer>Made by covey {version}. The charts are drawn by plotly.js (Plotly, Inc., MIT licence).</footer>
<script id="figures" type="application/json" data-kind="{kind}">{figures}</script>
<script id="plotly" type="application/gzip">{plotly}</script>
<script>{script}</script>
</body>
</html>
)";

/// With no "<" in it, no text can end its element.
std::string inert_json(const Json& figures) {
  std::string text;
  for (const char c : one_line_json(figures)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

std::optional<Problem> why_no_reports() {
  if (!packed_plotly.empty()) return std::nullopt;
  return Problem{.cause = "this covey was built without Plotly, which draws the charts",
                 .remedy = "run scripts/setup, or pip install plotly, and build it again"};
}

std::string report_page(std::string_view kind, const Json& figures) {
  return fmt::format(page, fmt::arg("start", page_start), fmt::arg("style", page_style),
                     fmt::arg("version", COVEY_VERSION), fmt::arg("kind", kind),
                     fmt::arg("figures", inert_json(figures)), fmt::arg("plotly", packed_plotly),
                     fmt::arg("script", page_script));
}

}  // namespace covey
