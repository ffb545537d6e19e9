#pragma once

#include <memory>
#include <string_view>

#include "kernels/cpu/workers.hpp"

namespace covey::cpu {

/// PairReduce on the CPU. It keeps its workers' scratch memory from call to call.
class PairReducer {
 public:
  /// `backend` and `workers` must outlive this.
  PairReducer(Backend& backend, const Workers& workers, std::string_view instructions);
  PairReducer(const PairReducer&) = delete;
  PairReducer& operator=(const PairReducer&) = delete;
  ~PairReducer();

  bool run(const PairReduce& call);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace covey::cpu
