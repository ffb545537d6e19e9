// Pieces that several commands are made of.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "host/io/dataset.hpp"
#include "host/options/plans.hpp"
#include "kernels/threads.hpp"

namespace covey {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>{now() - start_}.count(); }

 private:
  static std::chrono::steady_clock::time_point now() { return std::chrono::steady_clock::now(); }

  std::chrono::steady_clock::time_point start_ = now();
};

/// So that a missing GPU is reported before a long read.
void require_device(const Compute& compute);

/// What the data is called in the name of a new folder.
std::string title_of(const ReadOptions& read);

/// Reads or generates the rows.
Dataset load_data(const FitPlan& plan, const Threads& threads);

/// What `bind_method` takes beside the data: the plan's starting centres or members, if any.
std::optional<Matrix> read_start(const FitPlan& plan, const Dataset& data);

}  // namespace covey
