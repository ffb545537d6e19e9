// Results in a few lines for a person.
#pragma once

#include <string>

#include "host/output/report.hpp"

namespace covey::cli {

/// One labelled line of a summary.
std::string line(std::string_view label, const std::string& text);
std::string note_lines(const std::vector<std::string>& notes);

std::string summary(const Report& report);
std::string summary(const Generated& generated);
std::string summary(const Inspection& inspection);
std::string summary(const BenchReport& report);
std::string summary(const DeviceReport& report);

}  // namespace covey::cli
