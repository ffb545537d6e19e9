#pragma once

#include <string>

#include "host/output/detection_report.hpp"

namespace covey::cli {

std::string detection_lines(const DetectionReport& report);

}  // namespace covey::cli
