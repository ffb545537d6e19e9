#include "tests/simt/model/traffic.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "tests/simt/model/block.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"

namespace simt {
namespace {

constexpr std::size_t sector_bytes = 32;
constexpr std::size_t bank_bytes = 4;
constexpr std::size_t banks = 32;

enum class Kind : std::uint8_t { shared_read, shared_write, global_read, global_write };

struct Range {
  std::uintptr_t start = 0;
  /// 0 for a lane that took no part.
  std::size_t bytes = 0;
};

using Request = std::array<Range, warpSize>;

struct Instruction {
  std::array<std::size_t, warpSize> passes{};
  std::vector<Request> requests;
};

/// The launch that last read each sector, and that last wrote it.
using SectorUses = std::vector<std::array<std::uint32_t, 2>>;

std::map<const void*, Traffic> by_kernel;
Traffic* counted = nullptr;
std::uint32_t launch_number = 0;
std::array<std::map<std::pair<const void*, Kind>, Instruction>, warpSize> open_requests;

auto& sector_uses() {
  static auto* all = new std::unordered_map<const Allocation*, SectorUses>;
  return *all;
}

void add_to_request(const void* caller, Kind kind, Range range) {
  const int lane = running_thread() % warpSize;
  Instruction& instruction = open_requests[running_thread() / warpSize][{caller, kind}];
  const std::size_t pass = instruction.passes[lane]++;
  if (pass == instruction.requests.size()) instruction.requests.emplace_back();
  instruction.requests[pass][lane] = range;
}

/// The numbers of the pieces of `unit` bytes that `ranges` touch, each once.
const std::vector<std::uintptr_t>& units_touched(std::span<const Range> ranges, std::size_t unit) {
  static std::vector<std::uintptr_t> units;
  units.clear();
  for (const Range& range : ranges) {
    if (range.bytes == 0) continue;
    for (auto u = range.start / unit; u <= (range.start + range.bytes - 1) / unit; ++u) {
      units.push_back(u);
    }
  }
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

/// A pass serves 128 bytes: a whole warp of words, or half or a quarter of one of wider values.
/// Lanes that ask for the same word share it.
std::int64_t bank_conflicts(const Request& request) {
  const std::size_t widest = std::ranges::max(request, {}, &Range::bytes).bytes;
  const std::size_t lanes = banks * bank_bytes / std::max(widest, bank_bytes);
  std::int64_t conflicts = 0;
  for (std::size_t first = 0; first < warpSize; first += lanes) {
    std::array<int, banks> words{};
    for (const auto word : units_touched(std::span{request}.subspan(first, lanes), bank_bytes)) {
      ++words[word % banks];
    }
    conflicts += std::max(std::ranges::max(words) - 1, 0);
  }
  return conflicts;
}

void add(GlobalTraffic& total, const GlobalTraffic& part) {
  total.bytes += part.bytes;
  total.requests += part.requests;
  total.sectors += part.sectors;
  total.distinct_sectors += part.distinct_sectors;
}

void add(Traffic& total, const Traffic& part) {
  total.launches += part.launches;
  add(total.read, part.read);
  add(total.written, part.written);
  total.shared_requests += part.shared_requests;
  total.bank_conflicts += part.bank_conflicts;
}

}  // namespace

void count_launch(const void* kernel) {
  counted = &by_kernel[kernel];
  ++counted->launches;
  ++launch_number;
}

void count_shared(const Access& access) {
  add_to_request(
      access.caller, access.is_write ? Kind::shared_write : Kind::shared_read,
      {static_cast<std::uintptr_t>(shared_bytes().offset_of(access.address)), access.bytes});
}

void count_global(const Access& access, const Allocation& allocation) {
  add_to_request(access.caller, access.is_write ? Kind::global_write : Kind::global_read,
                 {reinterpret_cast<std::uintptr_t>(access.address), access.bytes});
  GlobalTraffic& traffic = access.is_write ? counted->written : counted->read;
  traffic.bytes += static_cast<std::int64_t>(access.bytes);
  SectorUses& uses = sector_uses()[&allocation];
  uses.resize(allocation.bytes.size() / sector_bytes + 1);
  const auto offset = static_cast<std::size_t>(allocation.bytes.offset_of(access.address));
  for (auto s = offset / sector_bytes; s <= (offset + access.bytes - 1) / sector_bytes; ++s) {
    if (std::exchange(uses[s][access.is_write ? 1 : 0], launch_number) != launch_number) {
      ++traffic.distinct_sectors;
    }
  }
}

void close_requests(int warp) {
  for (const auto& [key, instruction] : open_requests[warp]) {
    const Kind kind = key.second;
    for (const Request& request : instruction.requests) {
      if (kind == Kind::shared_read || kind == Kind::shared_write) {
        ++counted->shared_requests;
        counted->bank_conflicts += bank_conflicts(request);
      } else {
        GlobalTraffic& traffic = kind == Kind::global_write ? counted->written : counted->read;
        ++traffic.requests;
        traffic.sectors += std::ssize(units_touched(request, sector_bytes));
      }
    }
  }
  open_requests[warp].clear();
}

void forget_sectors(const Allocation& allocation) {
  sector_uses().erase(&allocation);
}

void clear_traffic() {
  by_kernel.clear();
}

std::map<std::string, Traffic> traffic() {
  const auto lock = lock_runtime();
  if (!trace::enabled) fail("traffic is counted only in a library built with TRACED");
  static std::map<const void*, std::string> names;
  std::map<std::string, Traffic> by_name;
  for (const auto& [kernel, counts] : by_kernel) {
    std::string& name = names[kernel];
    if (name.empty()) name = function_name(kernel);
    add(by_name[name], counts);
  }
  return by_name;
}

Traffic traffic_of(const std::string& part) {
  Traffic total;
  for (const auto& [name, counts] : traffic()) {
    if (name.find(part) != std::string::npos) add(total, counts);
  }
  if (total.launches == 0) fail("no kernel has run whose name contains " + part);
  return total;
}

}  // namespace simt
