#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

namespace covey {

/// Counts what one back end holds against its limit.
class MemoryBudget {
 public:
  /// `limit` is the user's, or 0 for none; `place` names the memory in messages.
  MemoryBudget(std::string place, std::int64_t limit, std::int64_t free_bytes,
               std::int64_t held = 0);

  bool has_room(std::int64_t bytes) const { return *used_ + bytes <= limit_; }

  /// Throws ResourceError, with the bytes needed and available, unless there is room.
  void require(std::int64_t bytes) const;

  /// Counts `bytes` for as long as the result lives. Throws as `require` does.
  std::shared_ptr<void> charge(std::int64_t bytes);

  /// Counts what allocate(bytes) returns for as long as that lives.
  template <class Allocate>
  std::shared_ptr<void> track(std::int64_t bytes, Allocate allocate) {
    struct Tracked {
      std::shared_ptr<void> charge;
      std::shared_ptr<void> memory;
    };
    const auto tracked = std::make_shared<Tracked>(Tracked{charge(bytes), allocate(bytes)});
    return {tracked, tracked->memory.get()};
  }

 private:
  std::string place_;
  bool set_by_user_;
  std::int64_t limit_;
  // Shared, since a result's labels outlive their back end.
  std::shared_ptr<std::atomic<std::int64_t>> used_;
};

/// Such as "1.5 GB", in powers of 1024.
std::string format_bytes(std::int64_t bytes);

}  // namespace covey
