#include "kernels/host_memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "covey/array.hpp"
#include "covey/error.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {

std::shared_ptr<void> allocate_host(std::size_t bytes) {
  constexpr std::size_t line = 64;
#ifndef __SANITIZE_ADDRESS__  // the slack would hide overruns
  // A tiny fit makes many of these, and posix_memalign is several times slower than malloc.
  if (bytes <= 16384) {
    const auto block = std::make_shared_for_overwrite<char[]>(bytes + line);
    return {block, block.get() + (-reinterpret_cast<std::uintptr_t>(block.get()) % line)};
  }
#endif
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = bytes >= huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page : line, std::max<std::size_t>(bytes, 1)) != 0) {
    throw ResourceError{{
        .place = "host memory",
        .cause = fmt::format("the system refused {} more",
                             format_bytes(static_cast<std::int64_t>(bytes))),
        .remedy = "free some memory, or use fewer rows or --dtype float32",
    }};
  }
  // Faulting in small pages one by one can take longer than a whole fit.
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, std::free};
}

std::int64_t host_memory_bytes() {
  static const std::int64_t bytes = [] {
    const std::int64_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    std::int64_t container = 0;
    std::ifstream{"/sys/fs/cgroup/memory.max"} >> container;
    return container > 0 ? std::min(physical, container) : physical;
  }();
  return bytes;
}

}  // namespace covey
