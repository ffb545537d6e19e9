#include "host/cli/detection_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/cli/summary.hpp"
#include "host/io/names.hpp"

namespace covey::cli {
namespace {

std::string share_of(double rate, std::int64_t count, std::string_view noun) {
  return fmt::format("{:.1f}% of {}", 100 * rate, counted(count, noun));
}

std::string group_lines(std::string_view label, const std::vector<AttackGroup>& groups) {
  constexpr std::size_t most_listed = 6;
  std::string text;
  for (const AttackGroup& group : std::span{groups}.first(std::min(groups.size(), most_listed))) {
    text += line(text.empty() ? label : "",
                 shown(group.name) + ": " + share_of(group.rate(), group.rows, "row"));
  }
  if (groups.size() <= most_listed) return text;
  return text + line("", fmt::format("and {} more, in result.json", groups.size() - most_listed));
}

}  // namespace

std::string detection_lines(const DetectionReport& report) {
  std::string text = line(
      "flagged",
      fmt::format(
          "{} of {}{}{}", report.flagged, counted(report.rows_scored, "row"),
          report.threshold ? fmt::format(", with a score above {:.4g}", *report.threshold) : "",
          report.is_supervised.value_or(false) ? " (supervised: the rule saw the truth)" : ""));
  if (!report.rates) return text;
  const DetectionRates& rates = *report.rates;
  if (rates.detection_rate)
    text += line("detected", share_of(*rates.detection_rate, rates.attacks, "attack"));
  if (rates.false_alarm_rate) {
    text += line("false", "alarms for " +
                              share_of(*rates.false_alarm_rate, rates.normal_rows, "normal row"));
  }
  if (rates.auc) text += line("ROC", fmt::format("area {:.4f}", *rates.auc));
  return text + (report.families.empty() ? group_lines("by kind", report.kinds)
                                         : group_lines("by family", report.families));
}

}  // namespace covey::cli
