// What `score` and `choose-k` print for a person.
#pragma once

#include <string>

#include "host/output/score_report.hpp"

namespace covey::cli {

std::string summary(const ScoreReport& report);
std::string summary(const ChoiceReport& report);

}  // namespace covey::cli
