#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <set>
#include <system_error>

#include "covey/error.hpp"
#include "host/options/config_reader.hpp"
#include "host/options/value.hpp"
#include "host/options/words.hpp"

namespace covey {
namespace {

using nlohmann::json;

constexpr std::size_t max_megabytes = 16;
constexpr std::size_t max_bytes = max_megabytes << 20;
constexpr std::size_t max_depth = 32;

// A pass before the real parse, which would keep the last of two equal keys and nest without limit.
class SyntaxCheck {
 public:
  explicit SyntaxCheck(std::string name) : name_(std::move(name)) {}

  static bool null() { return true; }
  static bool boolean(bool /*value*/) { return true; }
  static bool number_integer(std::int64_t /*value*/) { return true; }
  static bool number_unsigned(std::uint64_t /*value*/) { return true; }
  static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
  static bool string(const std::string& /*value*/) { return true; }
  static bool binary(const json::binary_t& /*value*/) { return true; }
  bool start_array(std::size_t size) { return start_object(size); }
  bool end_array() { return end_object(); }

  bool start_object(std::size_t /*size*/) {
    if (open_.size() == max_depth) {
      throw ConfigError{{.place = name_,
                         .cause = fmt::format("it nests deeper than {} levels", max_depth),
                         .remedy = "check that this is a covey config"}};
    }
    open_.emplace_back();
    return true;
  }

  bool end_object() {
    open_.pop_back();
    return true;
  }

  bool key(const std::string& key) {
    open_.back().step = '/' + key;
    if (open_.back().keys.insert(key).second) return true;
    std::string place = name_ + ", ";
    for (const Level& level : open_) place += level.step;
    throw ConfigError{
        {.place = place, .cause = "the key appears twice", .remedy = "remove one of them"}};
  }

  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const json::exception& error) const {
    // Past its "[json.exception...] " tag the message has the line and column, and then it quotes
    // a token of any length.
    constexpr std::size_t longest = 240;
    const std::string what = error.what();
    throw ConfigError{{.place = name_,
                       .cause = what.substr(what.find(' ') + 1, longest),
                       .remedy = "write valid JSON (comments are allowed); to cluster a data file, "
                                 "use covey fit"}};
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string step;
  };

  std::string name_;
  std::vector<Level> open_;
};

// Replaces each ${NAME} with that environment variable, and each $${ with ${.
std::string expand_variables(std::string_view path, const std::string& place) {
  std::string expanded;
  while (!path.empty()) {
    if (path.starts_with("$${")) {
      expanded += "${";
      path.remove_prefix(3);
    } else if (path.starts_with("${")) {
      const std::size_t end = path.find('}');
      const std::string name{path.substr(2, end - 2)};
      const char* const value = end == std::string_view::npos ? nullptr : std::getenv(name.c_str());
      if (value == nullptr || *value == '\0') {
        throw ConfigError{{.place = place,
                           .cause = "the environment variable " + in_quotes(name) + " is not set",
                           .remedy = "set it, or write the path out"}};
      }
      expanded += value;
      path.remove_prefix(end + 1);
    } else {
      expanded += path.front();
      path.remove_prefix(1);
    }
  }
  return expanded;
}

// Turns one JSON value into its option's type.
struct ValueReader {
  const Option& option;
  const std::string& place;

  Value read(const json& node) const {
    for (const std::string_view word : {option.zero, option.word}) {
      if (!word.empty() && node == word) return parse_value(option, word, place);
    }
    switch (option.type) {
      case Type::boolean:
        return checked(node, node.is_boolean()).get<bool>();
      case Type::bytes:
        if (node.is_string()) return parse_value(option, word(node), place);
        [[fallthrough]];
      case Type::integer:
      case Type::number:
        return parse_value(option, checked(node, node.is_number()).dump(), place);
      case Type::paths:
      case Type::columns:
      case Type::words:
        return words(node);
      case Type::numbers:
        return in_range(numbers(node));
      case Type::points:
        return in_range(points(node));
      default:
        return word(node);
    }
  }

  const json& checked(const json& node, bool is_right) const {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): nodes belong to the document
    if (is_right) return node;
    if (node.is_string()) reject_value(option, in_quotes(node.get<std::string>()), place);
    reject_value(option,
                 node.is_array()    ? "a list"
                 : node.is_object() ? "an object"
                                    : node.dump(),
                 place);
  }

  Value in_range(Value value) const {
    check_range(option, value, place);
    return value;
  }

  std::string word(const json& node) const {
    if (takes_numbers_as_words(option.type) && node.is_number_unsigned()) return node.dump();
    auto text = checked(node, node.is_string()).get<std::string>();
    checked(node, !text.empty() && text.find('\0') == std::string::npos);
    return holds_paths(option.type) ? expand_variables(text, place) : text;
  }

  // Iterating over a single value visits that value, so one may stand in for a list.
  Words words(const json& node) const {
    Words list;
    for (const json& element : checked(node, !node.is_object())) list.push_back(word(element));
    return list;
  }

  Numbers numbers(const json& node) const {
    Numbers list;
    for (const json& element : checked(node, node.is_array() || node.is_number())) {
      list.push_back(checked(element, element.is_number()).get<double>());
    }
    return list;
  }

  Points points(const json& node) const {
    Points list;
    for (const json& element : checked(node, node.is_array())) {
      list.push_back(numbers(checked(element, element.is_array())));
    }
    return list;
  }
};

std::string suggest_key(std::string_view object_pointer, const std::string& key, Words here) {
  Words elsewhere;
  const auto consider = [&](std::string_view pointer) {
    const std::size_t slash = pointer.rfind('/');
    if (slash == std::string_view::npos) return;
    if (pointer.substr(0, slash) == object_pointer) here.emplace_back(pointer.substr(slash + 1));
    if (pointer.substr(slash + 1) == key) elsewhere.emplace_back(pointer);
  };
  consider("/version");
  for (const BlockInfo& block : blocks()) consider(block.pointer);
  for (const Option& option : option_table()) consider(option.pointer());
  return elsewhere.empty() ? suggest(key, here) : "move it to " + one_of(elsewhere);
}

}  // namespace

std::string pointer_to(const std::string& pointer, const std::string& key) {
  return pointer + (json::json_pointer{} / key).to_string();
}

json ConfigReader::document() const {
  if (source.json.size() > max_bytes) {
    throw ConfigError{{.place = source.name,
                       .cause = fmt::format("a config may have at most {} MB", max_megabytes),
                       .remedy = "to cluster a data file, use covey fit"}};
  }
  constexpr bool allow_comments = true;
  SyntaxCheck check{source.name};
  json::sax_parse(source.json, &check, json::input_format_t::json, /*strict=*/true, allow_comments);
  json root = json::parse(source.json, nullptr, /*allow_exceptions=*/true, allow_comments);
  // Before the keys are read, since a later version's would be reported as unknown.
  if (root.contains("version") && root["version"] != config_version) {
    throw ConfigError{{.place = place_of("/version"),
                       .cause = fmt::format("this covey reads only version {}", config_version),
                       .remedy = "correct the version, or upgrade covey"}};
  }
  require_object(root, "");
  root.erase("version");
  root.erase("$schema");
  return root;
}

std::string ConfigReader::place_of(const std::string& pointer) const {
  return pointer.empty() ? source.name : source.name + ", " + pointer;
}

void ConfigReader::require_object(const json& node, const std::string& pointer) const {
  if (node.is_object()) return;
  throw ConfigError{{.place = place_of(pointer),
                     .cause = fmt::format("expected an object, not this {}", node.type_name()),
                     .remedy = R"(write {"key": value, ...}; covey schema lists the keys)"}};
}

Given ConfigReader::read_value(const Option& option, const json& node,
                               const std::string& pointer) const {
  const std::string place = place_of(pointer);
  return {ValueReader{option, place}.read(node), place, source.file.parent_path()};
}

const Option& ConfigReader::option_for(Block block, const std::string& key,
                                       const std::string& pointer, const Words& other_keys) const {
  for (const Option& option : option_table()) {
    if (option.block == block && option.key() == key) return option;
  }
  throw ConfigError{{.place = place_of(pointer),
                     .cause = "there is no such key",
                     .remedy = suggest_key(info_of(block).pointer, key, other_keys)}};
}

void ConfigReader::read_block(Config& config, const json& object, Block block,
                              const std::string& pointer, const Words& callers_keys) const {
  require_object(object, pointer);
  for (const auto& [key, node] : object.get_ref<const json::object_t&>()) {
    if (std::ranges::count(callers_keys, key) > 0) continue;
    const std::string here = pointer_to(pointer, key);
    const auto inner = std::ranges::find(
        blocks(), pointer_to(std::string{info_of(block).pointer}, key), &BlockInfo::pointer);
    if (inner != blocks().end()) {
      read_block(config, node, inner->block, here);
      continue;
    }
    const Option& option = option_for(block, key, here, callers_keys);
    if (!node.is_null()) config.set(option, read_value(option, node, here));
  }
}

Config parse_config(std::string_view json_text, const std::string& name,
                    const std::filesystem::path& folder) {
  const ConfigText source{std::string{json_text}, name, folder / ""};
  const ConfigReader reader{source};
  Config config;
  reader.read_block(config, reader.document(), Block::top, "");
  return config;
}

ConfigText read_config_text(const std::filesystem::path& file) {
  const bool piped = file == "-";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened{
      piped ? nullptr : std::fopen(file.c_str(), "rb"), std::fclose};
  std::FILE* const stream = piped ? stdin : opened.get();
  const std::unique_ptr<char[]> text = std::make_unique_for_overwrite<char[]>(max_bytes + 1);
  const std::size_t size = stream == nullptr ? 0 : std::fread(text.get(), 1, max_bytes + 1, stream);
  if (stream == nullptr || std::ferror(stream) != 0) {
    throw ConfigError{{.place = file,
                       .cause = "cannot read the config: " + std::generic_category().message(errno),
                       .remedy = "give the path of a JSON file"}};
  }
  if (piped) return {{text.get(), size}, "standard input"};
  return {{text.get(), size}, file, file};
}

Config read_config(const std::filesystem::path& file) {
  const ConfigText text = read_config_text(file);
  return parse_config(text.json, text.name, text.file.parent_path());
}

}  // namespace covey
