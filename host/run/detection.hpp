// What `detect` does before and after its fit.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "host/options/plans.hpp"
#include "host/output/model_file.hpp"
#include "host/output/output_folder.hpp"

namespace covey {

class Detection {
 public:
  /// Reads all the inputs, so that a fault in one shows before the fit.
  Detection(const FitPlan& plan, OutputFolder& folder, const Threads& threads);

  const Dataset& training() const { return training_; }
  const std::string& normal() const { return normal_; }

  AlarmRule fit_rule(const Model& model) const;

  /// Scores the test rows, or else those of the fit.
  void finish(const SavedModel& saved, const RowWriter& writer, Report& report) const;

 private:
  const Dataset& scored() const { return test_ ? *test_ : training_; }

  const FitPlan& plan_;
  OutputFolder& folder_;
  Dataset training_;
  std::optional<Dataset> test_;
  /// The true class of normal rows. Empty if none is known.
  std::string normal_;
  std::map<std::string, std::string> families_;
};

/// Scores new rows with a model that has an alarm rule.
DetectionReport add_alarms(OutputFolder& folder, const SavedModel& saved, const Dataset& data,
                           const Compute& compute, const RowWriter& writer);

}  // namespace covey
