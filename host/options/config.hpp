#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "host/options/option.hpp"

namespace covey {

/// A value that the user gave, of its option's type and within its range.
struct Given {
  Value value;
  /// For messages: the flag, or the file and JSON pointer.
  std::string place;
  /// What its paths are relative to. Empty for the working directory.
  std::filesystem::path folder;
};

/// Only what the user gave, by option name. plans.hpp adds the defaults.
class Config {
 public:
  using Entries = std::map<std::string_view, Given>;

  const Entries& entries() const { return entries_; }
  const Given* find(std::string_view name) const;
  bool has_any_of(Block block) const;

  void set(const Option& option, Given given);

  /// Takes the text that followed the option's flag. A list grows with each use of the flag.
  void add_flag(const Option& option, std::string_view text);

  /// Lets `flags` win. A path among them also replaces generated data.
  void override_with(const Config& flags);

 private:
  Entries entries_;
};

/// Reads a JSON config, in which comments are allowed. `name` stands for it in messages.
/// Throws ConfigError.
Config parse_config(std::string_view json, const std::string& name,
                    const std::filesystem::path& folder);

/// The same from a file, or from standard input for "-".
Config read_config(const std::filesystem::path& file);

struct ConfigText {
  std::string json;
  /// What stands for it in messages.
  std::string name;
  /// Its paths are relative to this file's folder. Empty for the working directory.
  std::filesystem::path file;
};

/// Reads a file, or standard input for "-".
ConfigText read_config_text(const std::filesystem::path& file);

/// The only version of the config format so far.
constexpr int config_version = 1;

}  // namespace covey
