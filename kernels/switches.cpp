#include "kernels/switches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "covey/error.hpp"

namespace covey {

bool is_disabled(Extension extension) {
  constexpr std::array<std::string_view, 4> names{"avx512", "vnni", "amx", "wgmma"};
  const char* const list = std::getenv("COVEY_DISABLE");
  bool disabled = false;
  for (std::string_view rest = list != nullptr ? list : ""; !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    if (std::ranges::find(names, name) == names.end()) {
      throw ConfigError{{.place = "the environment variable COVEY_DISABLE",
                         .cause = fmt::format("\"{}\" cannot be disabled", name),
                         .remedy = fmt::format("list any of {}", fmt::join(names, ","))}};
    }
    disabled = disabled || name == names.at(static_cast<std::size_t>(extension));
  }
  return disabled;
}

}  // namespace covey
