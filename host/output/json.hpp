// Slow to compile: include it in source files only, and in few.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace covey {

using Json = nlohmann::ordered_json;

/// Indented, with a final line break. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

/// The same with no blank or line break.
inline std::string one_line_json(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace covey
