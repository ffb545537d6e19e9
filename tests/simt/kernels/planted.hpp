// Small programs that each come right and with one bug.
#pragma once

#include <span>

namespace simt {

struct PlantedBug {
  const char* name;
  /// Returns whether the results are right.
  bool (*run)(bool with_bug);
  /// Patterns for what each build must report; null if the fast build cannot see the bug.
  const char* fast_report;
  const char* traced_report;
};

/// The report of a bug that shows only in the results.
inline constexpr const char* wrong_results = "wrong results";

std::span<const PlantedBug> planted_bugs();

}  // namespace simt
