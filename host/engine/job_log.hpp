#pragma once

#include <vector>

#include "host/engine/device_choice.hpp"

namespace covey {

/// While it lives, notes the jobs for which this thread chooses a device by `auto`. That tells
/// `covey bench` what any method expects of a fit.
class JobLog {
 public:
  JobLog() { active_ = this; }
  JobLog(const JobLog&) = delete;
  JobLog& operator=(const JobLog&) = delete;
  ~JobLog() { active_ = outer_; }

  static void note(const JobSize& job) {
    if (active_ != nullptr) active_->jobs_.push_back(job);
  }

  const std::vector<JobSize>& jobs() const { return jobs_; }

 private:
  static inline thread_local JobLog* active_ = nullptr;

  JobLog* outer_ = active_;
  std::vector<JobSize> jobs_;
};

}  // namespace covey
