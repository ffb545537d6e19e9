#include "host/options/usage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "host/options/value.hpp"
#include "host/options/words.hpp"

namespace covey {
namespace {

struct Taker {
  std::string method;
  Setting setting;
};

void add_once(Words& words, const std::string& word) {
  if (std::ranges::count(words, word) == 0) words.push_back(word);
}

Usage merge(const Option& option, const std::vector<Taker>& takers, bool required) {
  Usage usage{.option = &option, .required = required};
  std::map<std::string, Words> methods_by_default;
  for (const auto& [method, setting] : takers) {
    for (const std::string& choice : setting.choices) add_once(usage.choices, choice);
    if (takers.size() < methods().size()) usage.methods.push_back(method);
    methods_by_default[format_value(option, setting.value)].push_back(method);
  }
  if (required) return usage;
  if (methods_by_default.size() == 1) {
    usage.fallback_text = methods_by_default.begin()->first;
    if (!usage.fallback_text.empty()) usage.fallback = takers.front().setting.value;
    return usage;
  }
  Words parts;
  for (const auto& [text, names] : methods_by_default) {
    if (!text.empty()) parts.push_back(text + " for " + join(names, ", "));
  }
  usage.fallback_text = join(parts, "; ");
  return usage;
}

constexpr std::string_view page_head = R"(# Options

`covey schema --markdown` writes this page from the option table.

Each option is a key in a [config](cli.md#configs) and a flag, which wins over the config. A switch
such as `--header` has the opposite `--no-header`. After a flag, a list is separated by commas
(`--ignore zip,phone`) or given by repeating the flag. An option that the command or the method does
not take is an error.

## Methods

| `algorithm` | method |
|---|---|
)";

std::string reference_row(const Usage& usage, const Words& commands) {
  const Option& option = *usage.option;
  Words values;
  for (const std::string& choice : usage.choices) values.push_back('`' + choice + '`');
  if (option.type == Type::choice_or_path) values.emplace_back("a path");
  return fmt::format("| `{}` | `{}` | {} | {} | {} | {}{} |\n", option.key(), option.flag(),
                     values.empty() ? expected_value(option) : one_of(values),
                     usage.required ? "required" : usage.fallback_text, join(commands, ", "),
                     option.help,
                     usage.methods.empty() ? "" : " Only for " + join(usage.methods, ", ") + '.');
}

}  // namespace

std::vector<Usage> usage_of(Command command) {
  // The table is one array, so the order of these addresses is its order.
  std::map<const Option*, std::vector<Taker>> takers;
  for (const Method& method : methods()) {
    for (const Setting& setting : default_settings(command, method)) {
      takers[setting.option].push_back({std::string{method.name}, setting});
    }
  }
  std::vector<Usage> usages;
  usages.reserve(takers.size());
  for (const auto& [option, of_option] : takers) {
    const bool has_defaults = command == Command::generate || command == Command::detect;
    usages.push_back(merge(*option, of_option, option->required && !has_defaults));
  }
  return usages;
}

std::string reference_page() {
  constexpr auto commands = std::to_array<std::pair<Command, std::string_view>>({
      {Command::fit, "fit"},
      {Command::run, "run"},
      {Command::bench, "bench"},
      {Command::predict, "predict"},
      {Command::score, "score"},
      {Command::choose_k, "choose-k"},
      {Command::detect, "detect"},
      {Command::generate, "generate"},
      {Command::inspect, "inspect"},
  });
  // Each option is described as the first command that takes it does.
  std::map<const Option*, std::pair<Usage, Words>> rows;
  for (const auto& [command, name] : commands) {
    for (const Usage& usage : usage_of(command)) {
      rows.try_emplace(usage.option, usage, Words{}).first->second.second.emplace_back(name);
    }
  }

  std::string page{page_head};
  for (const Method& method : methods()) {
    page += fmt::format("| `{}` | {} |\n", method.name, method.help);
  }
  for (const BlockInfo& block : blocks()) {
    page += fmt::format(
        "\n## {}\n\nIn a config these keys go {}.\n\n"
        "| key | flag | value | default | commands | meaning |\n|---|---|---|---|---|---|\n",
        block.title,
        block.pointer.empty() ? "at the top level" : fmt::format("in `{}`", block.pointer));
    for (const auto& [option, row] : rows) {
      if (option->block == block.block) page += reference_row(row.first, row.second);
    }
  }
  return page;
}

}  // namespace covey
