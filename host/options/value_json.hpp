#pragma once

#include "host/options/value.hpp"
#include "host/output/json.hpp"

namespace covey {

/// As a config would hold it.
inline Json json_of(const Option& option, const Value& value) {
  if (is_zero_word(option, value)) return option.zero;
  return std::visit(
      []<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else {
          return held;
        }
      },
      value);
}

}  // namespace covey
