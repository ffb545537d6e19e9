#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/options/config.hpp"
#include "host/options/plans.hpp"

namespace covey::cli {

enum class Status : std::uint8_t {
  done = 0,
  fault = 1,
  config = 2,
  data = 3,
  resource = 4,
  runs_failed = 5,
  interrupted = 130,
};

/// What followed the command's name.
struct Arguments {
  Config flags;
  std::string subject;
  bool own_switch = false;
  bool json = false;
  bool quiet = false;
};

struct Outcome {
  /// For standard output.
  std::string text;
  Words warnings;
  Status status = Status::done;
};

struct Subcommand {
  struct Parameter {
    std::string_view name;
    std::string_view help;
  };

  std::string_view name;
  std::string_view help;
  Outcome (*run)(const Arguments&);
  /// Whose options it takes as flags.
  std::optional<Command> options;
  /// A first argument that is no option, such as a model.
  Parameter subject;
  /// Whether the other arguments are files of rows.
  bool takes_data = false;
  /// A switch that is no option.
  Parameter own_switch;
};

std::span<const Subcommand> subcommands();

}  // namespace covey::cli
