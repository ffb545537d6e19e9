#include "host/options/config_json.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "host/options/sweep_config.hpp"
#include "host/options/usage.hpp"
#include "host/options/value_json.hpp"

namespace covey {
namespace {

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
  Json word = takes_numbers_as_words(option.type) ? any_of(text, {{"type", "integer"}}) : text;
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
    case Type::words:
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

Json reference_to(const std::string& pointer) {
  return {{"$ref", '#' + in_schema(pointer).to_string()}};
}

Json one_or_more(const Json& element) {
  Json list = list_of(element);
  list["minItems"] = 1;
  return any_of(element, list);
}

Json described(Json schema, std::string_view description) {
  schema["description"] = description;
  return schema;
}

Json object_of(const Json& properties) {
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

// References to the keys of a block, for the entries of a list to share.
Json keys_of(const Json& schema, const std::string& block) {
  Json keys;
  for (const auto& key : schema[in_schema(block)]["properties"].items()) {
    keys[key.key()] = reference_to(block + '/' + key.key());
  }
  return keys;
}

void add_sweep_keys(Json& schema) {
  const Json text{{"type", "string"}, {"minLength", 1}};
  Json dataset = keys_of(schema, "/data");
  dataset["name"] = described(text, "What tables call it. By default it is the file's name.");
  dataset["k"] = one_or_more(reference_to("/algorithm/k"));
  dataset["best_known"] = described({{"type", "number"}, {"minimum", 0}},
                                    "The least common objective known, for the success rate.");
  Json algorithm = keys_of(schema, "/algorithm");
  Json grid = algorithm;
  for (Json& key : grid) key = one_or_more(key);
  algorithm["label"] = described(text, "What tables call it. By default it is the method's name.");
  algorithm["grid"] = described(object_of(grid), "Lists of values, tried in every combination.");
  Json budget;
  for (const std::string& key : budget_keys()) budget[key] = reference_to("/algorithm/" + key);

  Json& top = schema["properties"];
  top["datasets"] = described(one_or_more(object_of(dataset)), "The data sets of a sweep.");
  top["algorithms"] =
      described(one_or_more(any_of(object_of(algorithm), reference_to("/algorithm/name"))),
                "The algorithms of a sweep.");
  top["budget"] = described(object_of(budget), "The limits that every run of a sweep has.");
  top["fitness"] = reference_to("/algorithm/fitness");
  // Each keyword applies to its own type, so the block's keys stay where editors look for them.
  for (const std::string block : {"/preprocess", "/compute"}) {
    const Json entry = object_of(keys_of(schema, block));
    schema[in_schema(block)].update(
        {{"type", Json::array({"object", "array"})}, {"items", entry}, {"minItems", 1}});
  }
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
  // A config may also choose k. Where both take an option, a fit's description stands.
  std::vector<Usage> usages = usage_of(Command::choose_k);
  std::ranges::move(usage_of(Command::run), std::back_inserter(usages));
  std::ranges::stable_sort(usages, {}, &Usage::option);
  for (const Usage& usage : usages) {
    Json property = any_of(value_schema(usage), {{"type", "null"}});
    property["description"] = usage.option->help;
    if (usage.fallback != Value{}) property["default"] = json_of(*usage.option, usage.fallback);
    schema[in_schema(usage.option->pointer())] = property;
  }
  add_sweep_keys(schema);
  return json_text(schema);
}

}  // namespace covey
