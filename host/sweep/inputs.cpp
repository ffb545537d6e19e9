#include "host/sweep/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "covey/error.hpp"

#include "host/io/sparse_table.hpp"
#include "host/options/value.hpp"
#include "host/output/cells.hpp"
#include "host/run/scoring.hpp"
#include "host/run/stages.hpp"
#include "kernels/host_memory.hpp"

namespace covey {
namespace {

bool shapes_the_data(const Option& option) {
  return option.block == Block::data || option.block == Block::generate || option.name == "one_hot";
}

/// Cases of one data set that agree in this share a reading.
std::string way_of_reading(const FitPlan& fit) {
  return fmt::format("{} {} {}", fit.read.one_hot, static_cast<int>(fit.read.categories),
                     takes_sparse_rows(fit.read));
}

Digest content_of(const Dataset& data) {
  std::string parts = to_hex(digest_of(data.matrix));
  parts += to_hex(digest_of(bytes_of<double>(data.weights)));
  if (data.truth) parts += to_hex(digest_of(bytes_of<std::int32_t>(data.truth->codes)));
  // Files of centres find their columns by name.
  for (const std::string& feature : data.features) parts += feature + '\0';
  for (const SchemaColumn& column : data.schema.columns) append_bytes(parts, column.levels.size());
  for (const std::int64_t row : data.left_out) append_bytes(parts, row);
  return digest_of(parts);
}

std::int64_t bytes_of(const Dataset& data) {
  return data.matrix.stored() * size_of(data.matrix.dtype);
}

void check_scores(const Case& checked, const FitPlan& fit, const Dataset& data,
                  std::string_view rank_by) {
  ScoreRequest ranked;
  if (const auto named = std::ranges::find(score_names(), rank_by); named != score_names().end()) {
    ranked.scores = {static_cast<Score>(named - score_names().begin())};
  }
  try {
    for (const ScoreRequest& request : {fit.scores, ranked})
      scores_for(request, data.truth.has_value());
  } catch (const ConfigError& error) {
    throw ConfigError{{checked.dataset, error.problem().cause, error.problem().remedy}};
  }
}

/// Throws for options that do not go together. A method checks those before it asks for its device,
/// so with a device that does not exist, a fit ends there. Too few rows are left to fail the run.
void check_method(const Case& checked, FitPlan& fit, const Dataset& data,
                  const std::optional<Matrix>& start) {
  const Given* const k = checked.config.find("k");
  if (k != nullptr && std::get<std::int64_t>(k->value) > data.matrix.rows) return;
  fit.settings.compute.device = "none";
  try {
    fit.settings.weights = data.weights;
    bind_method(checked.config, fit, start, data.schema)(data.matrix, fit.settings);
  } catch (const ConfigError& error) {
    const auto& [place, cause, remedy] = error.problem();
    if (place == "device") return;
    throw ConfigError{{fmt::format("{} on {}{}{}", checked.contender, checked.problem,
                                   place.empty() ? "" : ", ", place),
                       cause, remedy}};
  } catch (const DataError&) {  // NOLINT(bugprone-empty-catch): its runs will fail, and say why
  }
}

}  // namespace

Inputs::Inputs(const SweepPlan& plan, const RunHooks& hooks) : plan_(plan) {
  std::set<std::string> devices;
  for (const Case& each : plan.cases) {
    const Given* const device = each.config.find("device");
    if (device != nullptr) devices.insert(std::get<std::string>(device->value));
  }
  for (const std::string& device : devices) require_device({.device = device});

  for (std::size_t first = 0, end = 0; first < plan.cases.size(); first = end) {
    while (end < plan.cases.size() && plan.cases[end].dataset == plan.cases[first].dataset) ++end;
    hooks.report({.stage = "reading"});
    prepare_dataset(first, end);
  }
}

void Inputs::prepare_dataset(std::size_t first_case, std::size_t end_case) {
  const std::size_t first_input = inputs_.size();
  std::int64_t room = host_memory_bytes() / 4;
  std::map<std::string, std::size_t> by_way;
  for (std::size_t index = first_case; index < end_case; ++index) {
    FitPlan fit = plan_fit(plan_.cases[index].config);
    if (fit.settings.compute.memory_limit > 0) room = 0;
    const auto [known, is_new] = by_way.try_emplace(way_of_reading(fit), inputs_.size());
    if (is_new) inputs_.push_back(read(index, fit));
    const Input& input = inputs_[known->second];
    Prepared& prepared = cases_.emplace_back(Prepared{known->second});
    if (input.failure) continue;
    prepared.start = read_start(fit, *input.data);
    prepared.key = digest_of(describe(fit) + to_hex(input.content) +
                             (prepared.start ? to_hex(digest_of(*prepared.start)) : ""));
    check_scores(plan_.cases[index], fit, *input.data, plan_.rank_by);
    check_method(plan_.cases[index], fit, *input.data, prepared.start);
  }

  const std::span own = std::span{inputs_}.subspan(first_input);
  if (std::ranges::all_of(own, [](const Input& input) { return input.failure.has_value(); })) {
    throw DataError{*own.front().failure};
  }
  const bool is_alone = first_case == 0 && end_case == plan_.cases.size();
  for (Input& input : own) {
    if (input.failure || is_alone) continue;
    if (bytes_held_ + bytes_of(*input.data) > room) {
      input.data.reset();
    } else {
      bytes_held_ += bytes_of(*input.data);
    }
  }
}

Input Inputs::read(std::size_t case_index, const FitPlan& fit) {
  Input input{.first_case = case_index};
  try {
    input.data = load_data(fit, Threads{fit.settings.compute.threads});
  } catch (const DataError& error) {
    input.failure = error.problem();
    return input;
  }
  input.content = content_of(*input.data);
  for (const std::string& warning : input.data->warnings) {
    const std::string placed = plan_.cases[case_index].dataset + ": " + warning;
    if (std::ranges::count(warnings_, placed) == 0) warnings_.push_back(placed);
  }
  return input;
}

std::string Inputs::describe(const FitPlan& fit) const {
  const FitnessOptions& yardstick = plan_.yardstick;
  std::string text =
      fmt::format("{} {} {} {}\n", COVEY_VERSION, static_cast<int>(yardstick.fitness),
                  static_cast<int>(yardstick.metric),
                  yardstick.fitness == Fitness::fcm ? yardstick.fuzziness : 0);
  for (const Setting& setting : fit.resolved) {
    const Option& option = *setting.option;
    // These change no result, so a sweep may go on with others, unless it is there to time them.
    const bool is_resource = option.name == "threads" || option.name == "memory_limit";
    if (shapes_the_data(option) || option.block == Block::output ||
        (is_resource && !plan_.varies(option.name))) {
      continue;
    }
    // A file counts by what was read from it, wherever it lies.
    const std::string value = format_value(option, setting.value);
    if (!is_file_name(setting, value)) text += fmt::format("{} {}\n", option.name, value);
  }
  return text;
}

Digest Inputs::key_of(std::size_t run) const {
  std::string parts;
  append_bytes(parts, cases_[run / plan_.seeds.size()].key);
  append_bytes(parts, plan_.seeds[run % plan_.seeds.size()]);
  return digest_of(parts);
}

Dataset Inputs::take(std::size_t index) {
  Input& input = inputs_[index];
  if (input.failure) throw DataError{*input.failure};
  if (input.data) return *std::exchange(input.data, std::nullopt);
  const Case& reader = plan_.cases[input.first_case];
  const FitPlan fit = plan_fit(reader.config);
  Dataset data = load_data(fit, Threads{fit.settings.compute.threads});
  if (content_of(data) == input.content) return data;
  throw DataError{{.place = reader.dataset,
                   .cause = "the data changed while the sweep ran",
                   .remedy = "run the config again"}};
}

}  // namespace covey
