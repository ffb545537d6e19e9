// The parts of reading a JSON config that fits and sweeps share. All throw ConfigError.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "host/options/config.hpp"

namespace covey {

struct ConfigReader {
  const ConfigText& source;

  /// Its syntax and version are checked.
  nlohmann::json document() const;

  std::string place_of(const std::string& pointer) const;

  void require_object(const nlohmann::json& node, const std::string& pointer) const;

  Given read_value(const Option& option, const nlohmann::json& node,
                   const std::string& pointer) const;

  /// Reads the object at `pointer` as a `block`, but for the keys that the caller reads itself.
  void read_block(Config& config, const nlohmann::json& object, Block block,
                  const std::string& pointer, const Words& callers_keys = {}) const;

  /// The option that `key` names in `block`. `other_keys` are offered too, if it names none.
  const Option& option_for(Block block, const std::string& key, const std::string& pointer,
                           const Words& other_keys = {}) const;
};

/// The JSON pointer to `key` in the object at `pointer`.
std::string pointer_to(const std::string& pointer, const std::string& key);

}  // namespace covey
