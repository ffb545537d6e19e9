#include "host/run/detection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/io/names.hpp"
#include "host/options/words.hpp"
#include "host/output/detection_files.hpp"
#include "host/run/stages.hpp"

namespace covey {
namespace {

constexpr const char* scores_name = "scores.csv";
constexpr const char* roc_name = "roc.csv";

/// Returns read(options), or if `may_lack_truth` and the truth column is not there, what it makes
/// of the options without one.
template <class Read>
Dataset read_with_any_truth(ReadOptions options, bool may_lack_truth, Read read) {
  try {
    return read(options);
  } catch (const ConfigError& error) {
    if (!may_lack_truth || error.problem().place != "--truth-column") throw;
  }
  options.truth_column.clear();
  return read(options);
}

Dataset read_training(const FitPlan& plan, const Threads& threads) {
  return read_with_any_truth(plan.read, !plan.detect->test.empty(), [&](const ReadOptions& read) {
    FitPlan own = plan;
    own.read = read;
    return load_data(own, threads);
  });
}

Dataset read_test(const FitPlan& plan, const Dataset& training) {
  ReadOptions options = plan.read;
  options.paths = plan.detect->test;
  options.weight_column.clear();
  return read_with_any_truth(options, training.truth.has_value(), [&](const ReadOptions& read) {
    return read_dataset(read, training.schema);
  });
}

std::map<std::string, std::string> read_families(const std::string& path) {
  const Dataset table = read_dataset({.paths = {path},
                                      .id_column = "none",
                                      .truth_column = "none",
                                      .categories = Categories::all,
                                      .header = false});
  const std::vector<SchemaColumn>& columns = table.schema.columns;
  if (columns.size() != 2) {
    throw DataError{{path, "it has " + counted(std::ssize(columns), "column"),
                     "give a line for each kind of attack, with its name and its family"}};
  }
  const auto cell = [&](std::int64_t row, std::int64_t col) {
    return columns[col].levels.at(static_cast<std::size_t>(table.matrix(row, col)));
  };
  std::map<std::string, std::string> families;
  for (std::int64_t row = 0; row < table.matrix.rows; ++row) families[cell(row, 0)] = cell(row, 1);
  return families;
}

/// `classes` are all that occur. Empty if nothing is given and none is called normal.
std::string normal_among(const Words& classes, const std::string& given) {
  if (std::ranges::count(classes, given) > 0) return given;
  const std::string wanted = folded(given.empty() ? "normal" : given);
  const auto found = std::ranges::find_if(classes, [&](const std::string& name) {
    return folded(name) == wanted || folded(name) == wanted + '.';
  });
  if (found != classes.end()) return *found;
  if (given.empty()) return "";
  if (classes.empty()) {
    throw ConfigError{{"--normal", "the rows have no true classes",
                       "name their column with --truth-column, or remove it"}};
  }
  throw ConfigError{{"--normal", "no row has the class " + shown(given),
                     fmt::format("did you mean {}? The classes are {}",
                                 shown(nearest_name(given, classes)), shown(classes))}};
}

/// Empty if the rows have no truth, or nothing is known to be normal.
std::vector<Truth> truth_of(const Dataset& data, const std::string& normal) {
  if (!data.truth || normal.empty()) return {};
  const Words& levels = data.truth->levels;
  const auto normal_code = std::ranges::find(levels, normal) - levels.begin();
  std::vector<Truth> truth;
  for (const std::int32_t code : data.truth->codes) {
    truth.push_back(code == CategoryColumn::missing ? Truth::unknown
                    : code == normal_code           ? Truth::normal
                                                    : Truth::attack);
  }
  return truth;
}

/// Adds up the groups of one name, and drops those without rows.
std::vector<AttackGroup> merged(const std::vector<AttackGroup>& groups) {
  std::map<std::string, AttackGroup> by_name;
  for (const auto& [name, rows, flagged] : groups) {
    if (rows == 0) continue;
    AttackGroup& sum = by_name[name];
    sum = {name, sum.rows + rows, sum.flagged + flagged};
  }
  std::vector<AttackGroup> sums;
  sums.reserve(by_name.size());
  for (const auto& [name, sum] : by_name) sums.push_back(sum);
  std::ranges::stable_sort(sums, std::greater{}, &AttackGroup::rows);
  return sums;
}

std::vector<AttackGroup> by_kind(const CategoryColumn& classes, std::span<const Truth> truth,
                                 const Alarms& alarms) {
  std::vector<AttackGroup> kinds;
  kinds.reserve(classes.levels.size());
  for (const std::string& level : classes.levels) kinds.push_back({level});
  for (std::size_t row = 0; row < truth.size(); ++row) {
    if (truth[row] != Truth::attack) continue;
    ++kinds[classes.codes[row]].rows;
    kinds[classes.codes[row]].flagged += alarms.flags[row];
  }
  return merged(kinds);
}

std::vector<AttackGroup> by_family(std::vector<AttackGroup> kinds,
                                   const std::map<std::string, std::string>& families) {
  for (AttackGroup& kind : kinds) {
    const auto found = families.find(kind.name);
    kind.name = found != families.end() ? found->second : "unlisted";
  }
  return merged(kinds);
}

Compute without_hooks(Compute compute) {
  compute.on_progress = nullptr;
  compute.interrupt = nullptr;
  return compute;
}

DetectionReport score_rows(Staging& files, const SavedModel& saved, const Dataset& data,
                           const std::string& normal, const Compute& compute,
                           const RowWriter& writer) {
  const AlarmRule& rule = saved.alarm.value();
  const Alarms alarms = detect(saved.model, rule, data.matrix, without_hooks(compute));
  files.add(scores_name, [&](OutputFile& file) { write_alarms(file, data, alarms, writer); });
  DetectionReport report{.rows = data.rows_read,
                         .rows_scored = data.matrix.rows,
                         .flagged = std::ranges::count(alarms.flags, 1)};
  if (rule.radii.empty()) report.threshold = rule.threshold;
  const std::vector<Truth> truth = truth_of(data, normal);
  if (truth.empty()) return report;
  report.rates = rate_alarms(alarms, truth);
  report.kinds = by_kind(data.truth.value(), truth, alarms);
  if (report.rates->auc) files.add(roc_name, roc_csv(report.rates->roc));
  return report;
}

}  // namespace

Detection::Detection(const FitPlan& plan, OutputFolder& folder, const Threads& threads)
    : plan_(plan), folder_(folder), training_(read_training(plan, threads)) {
  const DetectPlan& detect = plan.detect.value();
  Words inputs = detect.test;
  inputs.push_back(detect.families);
  folder.expect({scores_name, roc_name}, inputs);
  if (!detect.test.empty()) test_ = read_test(plan, training_);
  if (!detect.families.empty()) families_ = read_families(detect.families);
  Words classes = training_.truth ? training_.truth->levels : Words{};
  if (test_ && test_->truth) std::ranges::copy(test_->truth->levels, std::back_inserter(classes));
  std::ranges::sort(classes);
  classes.erase(std::ranges::unique(classes).begin(), classes.end());
  normal_ = normal_among(classes, detect.normal);
  if (detect.options.labeling == Labeling::majority && truth_of(training_, normal_).empty()) {
    throw ConfigError{{"--labeling", "majority needs to know which training rows are normal",
                       "name the column with --truth-column, and its value with --normal"}};
  }
}

AlarmRule Detection::fit_rule(const Model& model) const {
  const Settings settings{.weights = training_.weights,
                          .compute = without_hooks(plan_.settings.compute)};
  return fit_alarm_rule(model, training_.matrix, plan_.detect.value().options, settings,
                        truth_of(training_, normal_));
}

void Detection::finish(const SavedModel& saved, const RowWriter& writer, Report& report) const {
  const DetectOptions& options = plan_.detect.value().options;
  DetectionReport& found = report.detection.emplace(
      score_rows(folder_.files(), saved, scored(), normal_, plan_.settings.compute, writer));
  found.is_supervised = options.labeling == Labeling::majority;
  if (!families_.empty()) found.families = by_family(found.kinds, families_);
  if (test_) {
    for (const std::string& note : test_->notes) report.notes.push_back("test rows: " + note);
    for (const std::string& text : test_->warnings) report.warnings.push_back("test rows: " + text);
  }
  if (scored().truth && normal_.empty())
    report.notes.emplace_back("for rates of detection, name the normal class with --normal");
  const std::vector<Truth> truth = truth_of(training_, normal_);
  const double share = static_cast<double>(std::ranges::count(truth, Truth::attack)) /
                       static_cast<double>(training_.matrix.rows);
  if (options.labeling != Labeling::majority && share > 1 - options.normal_fraction) {
    report.warnings.push_back(fmt::format(
        "{:.1f}% of the training rows are attacks, and common ones pass for normal; thin them to 1 "
        "or 2%, or set --labeling majority",
        100 * share));
  }
}

DetectionReport add_alarms(OutputFolder& folder, const SavedModel& saved, const Dataset& data,
                           const Compute& compute, const RowWriter& writer) {
  folder.expect({scores_name, roc_name});
  const std::string normal =
      data.truth && saved.normal.empty() ? normal_among(data.truth->levels, "") : saved.normal;
  return score_rows(folder.files(), saved, data, normal, compute, writer);
}

}  // namespace covey
