#pragma once

#include <vector>

#include "kernels/cpu/task.hpp"
#include "kernels/threads.hpp"

namespace covey::cpu {

/// Cuts the rows into tasks, ranges that stay in cache while every set reads them.
class Workers {
 public:
  /// `rows` and `threads` must outlive this.
  Workers(Backend& backend, const Rows& rows, const Threads& threads);

  const Rows& rows() const { return rows_; }
  const Threads& threads() const { return threads_; }
  int count() const { return threads_.count(); }
  const std::vector<Scratch>& scratch() const { return scratch_; }
  std::int64_t longest_task() const { return longest_task_; }

  Task task(std::int64_t begin, std::int64_t end, int worker) const {
    return {rows_, begin, end, worker, scratch_[worker]};
  }

  /// Short enough to share out evenly, but not so short that handing one out costs more than it
  /// does. `centers` is about how many centres each row meets.
  std::int64_t task_rows(std::int64_t centers) const;

  template <class Body>
  void for_tasks(std::int64_t centers, Body body) const {
    threads_.for_ranges(
        rows_.n, task_rows(centers),
        [&](std::int64_t begin, std::int64_t end, int worker) { body(task(begin, end, worker)); });
  }

 private:
  const Rows& rows_;
  const Threads& threads_;
  std::int64_t longest_task_;
  std::vector<Scratch> scratch_;
};

}  // namespace covey::cpu
