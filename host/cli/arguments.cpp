#include "host/cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <utility>

#include "covey/error.hpp"
#include "host/options/usage.hpp"
#include "host/options/words.hpp"

namespace covey::cli {
namespace {

std::string overview() {
  std::string text =
      "Exact, reproducible clustering on GPUs and CPUs.\n"
      "Usage: covey COMMAND [ARGUMENTS], such as covey fit data.csv -k 8\n\nCommands:\n";
  for (const Subcommand& command : subcommands()) {
    text += fmt::format("  {:<10}{}\n", command.name, command.help);
  }
  return text +
         "\ncovey COMMAND --help lists a command's flags; covey --version names the release.\n";
}

const Subcommand& subcommand_named(const std::string& name) {
  Words names;
  for (const Subcommand& command : subcommands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  throw ConfigError{
      {.cause = in_quotes(name) + " is not a command", .remedy = suggest(name, names)}};
}

std::string help_of(const Usage& usage) {
  std::string help{usage.option->help};
  if (!usage.choices.empty()) help += " Use " + one_of(usage.choices) + '.';
  if (!usage.methods.empty()) help += " Only for " + join(usage.methods, ", ") + '.';
  if (!usage.fallback_text.empty()) help += " [" + usage.fallback_text + ']';
  return help;
}

const char* placeholder(Type type) {
  if (type == Type::choice || type == Type::choice_or_path) return "NAME";
  if (holds_paths(type)) return "PATH";
  if (holds_columns(type)) return type == Type::column ? "COLUMN" : "COLUMNS";
  if (type == Type::words || type == Type::numbers || type == Type::points) return "LIST";
  if (type == Type::bytes) return "SIZE";
  return type == Type::text ? "TEXT" : "N";
}

// CLI11 splits the words. The option table gives the values their types, as it does for configs.
class Parser {
 public:
  explicit Parser(const Subcommand& command)
      : app_(std::string{command.help}, "covey " + std::string{command.name}) {
    app_.allow_extras();
    if (const auto& [name, help] = command.subject; !name.empty()) {
      app_.add_option(std::string{name}, arguments_.subject, std::string{help})->required();
    }
    if (command.takes_data) {
      add_values("DATA", option_named("path"), std::string{option_named("path").help})
          ->expected(1, -1)
          ->allow_extra_args();
    }
    app_.add_flag("--json", arguments_.json, "Print the result as one JSON object.");
    app_.add_flag("-q,--quiet", arguments_.quiet, "Show no progress.");
    if (const auto& [name, help] = command.own_switch; !name.empty()) {
      app_.add_flag(std::string{name}, arguments_.own_switch, std::string{help});
    }
    if (!command.options) return;
    for (const Usage& usage : usage_of(*command.options)) {
      add_flag(usage)->group(std::string{info_of(usage.option->block).title});
    }
  }

  std::string help() const { return app_.help(); }

  /// Not set if help was asked for.
  std::optional<Arguments> parse(std::span<const std::string> words) {
    try {
      app_.parse(Words{words.rbegin(), words.rend()});
    } catch (const CLI::CallForHelp&) {
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      throw ConfigError{{.cause = error.what(), .remedy = see_help()}};
    }
    for (const std::string& word : app_.remaining()) {
      if (word != "--") reject(word);
    }
    return arguments_;
  }

 private:
  CLI::Option* add_values(const std::string& names, const Option& option, const std::string& help) {
    const auto take = [this, &option](const CLI::results_t& texts) {
      // After a mistyped flag, its value may have been taken for something else.
      if (has_unknown_words()) return true;
      for (const std::string& text : texts) arguments_.flags.add_flag(option, text);
      return true;
    };
    return app_.add_option(names, CLI::callback_t{take}, help)->take_all();
  }

  CLI::Option* add_flag(const Usage& usage) {
    const Option& option = *usage.option;
    const std::string flag = option.flag();
    if (option.type != Type::boolean) {
      const std::string names = flag.size() == 2 ? flag + ",-" + flag : flag;
      return add_values(names, option, help_of(usage))->type_name(placeholder(option.type));
    }
    const auto take = [this, &option](std::int64_t sign) {
      arguments_.flags.add_flag(option, sign > 0 ? "true" : "false");
    };
    return app_.add_flag_function(flag + ",!--no-" + flag.substr(2), take, help_of(usage))
        ->take_last();
  }

  bool has_unknown_words() const { return app_.remaining_size() > 0; }

  std::string see_help() const { return "see " + app_.get_name() + " --help"; }

  [[noreturn]] void reject(const std::string& word) const {
    if (word.size() < 2 || word.front() != '-') {
      throw ConfigError{
          {.cause = "there is no place for the argument " + in_quotes(word), .remedy = see_help()}};
    }
    Words flags;
    for (const CLI::Option* known : app_.get_options()) {
      for (const std::string& name : known->get_lnames()) flags.push_back("--" + name);
    }
    const std::string flag = word.substr(0, word.find('='));
    throw ConfigError{{
        .cause = fmt::format("{} has no flag {}", app_.get_name(), in_quotes(flag)),
        .remedy = fmt::format("did you mean {}? For all flags, {}", nearest_name(flag, flags),
                              see_help()),
    }};
  }

  CLI::App app_;
  Arguments arguments_;
};

}  // namespace

Outcome run_command_line(const Words& words) {
  if (words.empty()) return {.text = overview(), .status = Status::config};
  const std::string& first = words.front();
  if (first == "--version") return {.text = "covey " COVEY_VERSION "\n"};
  if (first == "--help" || first == "-h" || first == "help") {
    return {.text = words.size() == 1 ? overview() : Parser{subcommand_named(words[1])}.help()};
  }
  const Subcommand& command = subcommand_named(first);
  Parser parser{command};
  const std::optional<Arguments> arguments = parser.parse(std::span{words}.subspan(1));
  return arguments ? command.run(*arguments) : Outcome{.text = parser.help()};
}

}  // namespace covey::cli
