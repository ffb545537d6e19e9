#include "host/options/config_json.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "host/options/usage.hpp"
#include "host/options/value.hpp"
#include "host/output/json.hpp"

namespace covey {
namespace {

Json json_of(const Option& option, const Value& value) {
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

// Absolute, and safe from being read as holding an environment variable.
std::string portable_path(const std::string& path) {
  std::string text = std::filesystem::absolute(path);
  for (std::size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += 3) {
    text.insert(at, "$");
  }
  return text;
}

Json resolved_value(const Setting& setting) {
  Json value = json_of(*setting.option, setting.value);
  if (setting.value == Value{""}) return nullptr;
  for (Json& element : value) {
    if (element.is_string() && is_file_name(setting, element)) element = portable_path(element);
  }
  return setting.option->type == Type::paths && value.size() == 1 ? value.front() : value;
}

Json any_of(const Json& first, const Json& second) {
  return {{"anyOf", Json::array({first, second})}};
}

Json list_of(const Json& element) {
  return {{"type", "array"}, {"items", element}};
}

Json numeric_schema(const Option& option) {
  const bool whole = option.type == Type::integer || option.type == Type::bytes;
  Json schema{{"type", whole ? "integer" : "number"}};
  if (std::isfinite(option.min)) schema["minimum"] = option.min;
  if (std::isfinite(option.max)) schema["maximum"] = option.max;
  return schema;
}

Json value_schema(const Usage& usage) {
  const Option& option = *usage.option;
  const Json text{{"type", "string"}, {"minLength", 1}};
  Json word = holds_columns(option.type) ? any_of(text, {{"type", "integer"}}) : text;
  switch (option.type) {
    case Type::boolean:
      return {{"type", "boolean"}};
    case Type::integer:
    case Type::number:
      if (!option.word.empty()) {
        return any_of(numeric_schema(option), {{"enum", Json::array({option.zero, option.word})}});
      }
      return option.zero.empty() ? numeric_schema(option)
                                 : any_of(numeric_schema(option), {{"const", option.zero}});
    case Type::bytes:
      return any_of(numeric_schema(option), text);
    case Type::choice:
      return {{"enum", usage.choices}};
    case Type::choice_or_path:
      return any_of({{"enum", usage.choices}}, text);
    case Type::paths:
    case Type::columns:
      return any_of(word, list_of(word));
    case Type::numbers:
      return any_of(numeric_schema(option), list_of(numeric_schema(option)));
    case Type::points:
      return list_of(list_of(numeric_schema(option)));
    default:
      return word;
  }
}

// The schema's place for what a config has at `pointer`.
Json::json_pointer in_schema(std::string_view pointer) {
  std::string path;
  for (const char letter : pointer) path += letter == '/' ? "/properties/" : std::string{letter};
  return Json::json_pointer{path};
}

}  // namespace

std::string resolved_config(std::span<const Setting> settings) {
  Json config{{"version", config_version}};
  for (const Option& option : option_table()) {
    const auto setting = std::ranges::find(settings, &option, &Setting::option);
    if (setting == settings.end() || option.name == "out" || option.name == "overwrite") continue;
    config[Json::json_pointer{option.pointer()}] = resolved_value(*setting);
  }
  return json_text(config);
}

std::string config_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "covey config"}};
  schema[in_schema("/$schema")] = {{"type", "string"}};
  schema[in_schema("/version")] = {{"const", config_version}};
  for (const BlockInfo& block : blocks()) {
    Json& object = schema[in_schema(block.pointer)];
    object["type"] = "object";
    object["additionalProperties"] = false;
  }
  for (const Usage& usage : usage_of(Command::run)) {
    Json property = any_of(value_schema(usage), {{"type", "null"}});
    property["description"] = usage.option->help;
    if (usage.fallback != Value{}) property["default"] = json_of(*usage.option, usage.fallback);
    schema[in_schema(usage.option->pointer())] = property;
  }
  return json_text(schema);
}

}  // namespace covey
