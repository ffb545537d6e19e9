#include "host/options/shared_bindings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/options/words.hpp"

namespace covey {

void bind_file(Binder& option, ReadOptions& read) {
  option("path", read.paths);
  option("id_column", read.id_column);
  option("delimiter", read.delimiter);
  option("decimal", read.decimal);
  option("header", read.header);
  option("skip_lines", read.skip_lines);
  option("encoding", read.encoding);
  bind_dtype(option, read.dtype);
}

void bind_features(Binder& option, ReadOptions& read) {
  option("columns", read.columns);
  option("ignore", read.ignore);
  option("truth_column", read.truth_column);
  option("weight_column", read.weight_column);
  option("categorical", read.categorical);
  option("missing", read.missing,
         {{"drop", Missing::drop},
          {"mean", Missing::mean},
          {"median", Missing::median},
          {"error", Missing::error}});
  option("one_hot", read.one_hot);
}

void bind_compute(Binder& option, const Config& config, Compute& compute, ReadOptions& read) {
  option("device", compute.device);
  const Words devices{"auto", "cpu", "cuda", "reference"};
  if (std::ranges::count(devices, compute.device) == 0 && !compute.device.starts_with("cuda:")) {
    throw ConfigError{{
        .place = config.find("device")->place,
        .cause = "device cannot be " + in_quotes(compute.device),
        .remedy = suggest(compute.device == "gpu" ? "cuda" : compute.device, devices),
    }};
  }
  option("threads", compute.threads);
  option("memory_limit", compute.memory_limit);
  read.threads = compute.threads;
  read.memory_limit = compute.memory_limit;
}

void reject_unbound(const Config& config, const Binder& binder,
                    const std::function<std::string_view(const Option&)>& taker) {
  for (const auto& [name, given] : config.entries()) {
    const Option& option = option_named(name);
    if (std::ranges::count(binder.settings(), &option, &Setting::option) > 0) continue;
    throw ConfigError{{.place = given.place,
                       .cause = fmt::format("{} does not take {}", taker(option), option.key()),
                       .remedy = "remove it"}};
  }
}

void reject_unbound(const Config& config, const Binder& binder, std::string_view command) {
  reject_unbound(config, binder, [&](const Option&) { return command; });
}

void require_data(const ReadOptions& read) {
  if (!read.paths.empty()) return;
  throw ConfigError{
      {.cause = "there is no data to read",
       .remedy = "name a file, or in a config set /data/path or /data/generate/rows"}};
}

}  // namespace covey
