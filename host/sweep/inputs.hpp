// The data of a sweep, and the keys of its runs, which depend on that data's content.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "covey/error.hpp"
#include "host/options/plans.hpp"
#include "host/run/run.hpp"
#include "host/sweep/cases.hpp"
#include "host/sweep/digest.hpp"

namespace covey {

/// A data set as one kind of method reads it.
struct Input {
  /// The first case that reads it.
  std::size_t first_case = 0;
  /// Unset while there is no room to keep it.
  std::optional<Dataset> data;
  Digest content{};
  /// Why it cannot be read so, if it cannot.
  std::optional<Problem> failure;
};

class Inputs {
 public:
  /// Reads every data set and checks each case against its own. Throws ConfigError, ResourceError
  /// for a missing device, and DataError for a data set that no case can read.
  Inputs(const SweepPlan& plan, const RunHooks& hooks);

  std::size_t count() const { return inputs_.size(); }
  std::size_t input_of(std::size_t case_index) const { return cases_[case_index].input; }

  /// It stands for the settings, the data, the seed and the release.
  Digest key_of(std::size_t run) const;

  /// The case's starting centres or members, if it has any.
  const std::optional<Matrix>& start_of(std::size_t case_index) const {
    return cases_[case_index].start;
  }

  /// Hands over an input's data, once. Throws DataError if it cannot be read or has changed.
  Dataset take(std::size_t input);

  const Words& warnings() const { return warnings_; }

 private:
  struct Prepared {
    std::size_t input = 0;
    Digest key{};
    std::optional<Matrix> start;
  };

  void prepare_dataset(std::size_t first_case, std::size_t end_case);
  Input read(std::size_t case_index, const FitPlan& fit);
  std::string describe(const FitPlan& fit) const;

  const SweepPlan& plan_;
  std::vector<Input> inputs_;
  std::vector<Prepared> cases_;

  std::int64_t bytes_held_ = 0;
  Words warnings_;
};

}  // namespace covey
