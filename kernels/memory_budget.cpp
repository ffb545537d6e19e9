#include "kernels/memory_budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "covey/error.hpp"

namespace covey {

MemoryBudget::MemoryBudget(std::string place, std::int64_t limit, std::int64_t free_bytes,
                           std::int64_t held)
    : place_(std::move(place)),
      set_by_user_(limit > 0 && limit <= free_bytes),
      limit_(set_by_user_ ? limit : free_bytes),
      used_(std::make_shared<std::atomic<std::int64_t>>(held)) {}

void MemoryBudget::require(std::int64_t bytes) const {
  if (has_room(bytes)) return;
  const std::int64_t needed = *used_ + bytes;
  throw ResourceError{{
      .place = place_,
      .cause = fmt::format(
          "this needs at least {} ({} bytes), but {} {} ({} bytes)", format_bytes(needed), needed,
          set_by_user_ ? "memory_limit is" : "there is only", format_bytes(limit_), limit_),
      .remedy = fmt::format("{}, or use fewer rows, a smaller k or --dtype float32",
                            set_by_user_ ? "raise --memory-limit" : "free some memory"),
  }};
}

std::shared_ptr<void> MemoryBudget::charge(std::int64_t bytes) {
  require(bytes);
  *used_ += bytes;
  return {nullptr, [used = used_, bytes](void*) { *used -= bytes; }};
}

std::string format_bytes(std::int64_t bytes) {
  constexpr std::array units{"B", "KB", "MB", "GB", "TB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
  return fmt::format("{:.{}f} {}", size, unit == 0 ? 0 : 1, units[unit]);
}

}  // namespace covey
