#pragma once

#include <cstring>

#include "covey/array.hpp"
#include "kernels/backend.hpp"
#include "kernels/host_memory.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {

/// How far past the end of an allocation a vector load may reach.
inline constexpr std::int64_t overread_bytes = 64;

/// The memory side of a back end that works on the rows where they are.
class HostBackend : public Backend {
 public:
  explicit HostBackend(const BackendOptions& options)
      : budget_("host memory", options.memory_limit, host_memory_bytes(), options.bytes_held) {}

  bool is_host() const final { return true; }

  std::shared_ptr<void> allocate(std::int64_t bytes) final {
    return budget_.track(bytes + overread_bytes, allocate_host);
  }
  void fill(void* target, std::uint8_t byte, std::int64_t bytes) override {
    std::memset(target, byte, bytes);
  }
  void upload(void* target, const void* source, std::int64_t bytes) final {
    if (bytes > 0) std::memcpy(target, source, bytes);
  }
  void download(void* target, const void* source, std::int64_t bytes) final {
    upload(target, source, bytes);
  }

  Rows bind(const Rows& rows) override {
    const int doubles = (rows.weights != nullptr ? 1 : 0) + (rows.row_factor != nullptr ? 1 : 0);
    rows_charge_ = budget_.charge(rows.n * (rows.d * size_of(rows.storage()) + doubles * 8L));
    return rows_ = rows;
  }

 protected:
  const Rows& rows() const { return rows_; }
  MemoryBudget& budget() { return budget_; }

 private:
  MemoryBudget budget_;
  Rows rows_;
  std::shared_ptr<void> rows_charge_;
};

}  // namespace covey
