#include "host/options/sweep_config.hpp"

#include <algorithm>

#include "covey/error.hpp"
#include "host/options/config_reader.hpp"
#include "host/options/words.hpp"

namespace covey {
namespace {

using nlohmann::json;

struct SweepReader : ConfigReader {
  /// Calls read(element, its pointer) for each of a list, or for a single value.
  template <class Read>
  auto read_list(const json& node, const std::string& pointer, Read read) const {
    std::vector<decltype(read(node, pointer))> list;
    if (!node.is_array()) return decltype(list){read(node, pointer)};
    if (node.empty()) {
      throw ConfigError{
          {.place = place_of(pointer), .cause = "the list is empty", .remedy = "add an entry"}};
    }
    for (const json& element : node) {
      list.push_back(read(element, pointer + '/' + std::to_string(list.size())));
    }
    return list;
  }

  std::vector<Given> read_values(const Option& option, const json& node,
                                 const std::string& pointer) const {
    return read_list(node, pointer, [&](const json& element, const std::string& here) {
      return read_value(option, element, here);
    });
  }

  /// For a key of `object` that is no option. It gives `T{}` if the key is missing.
  template <class T>
  T read_own(const json& object, const Option& kind, const std::string& pointer) const {
    const std::string key{kind.name};
    if (!object.contains(key) || object[key].is_null()) return {};
    using Held = std::conditional_t<std::is_same_v<T, std::string>, T, double>;
    return std::get<Held>(read_value(kind, object[key], pointer_to(pointer, key)).value);
  }

  DatasetEntry read_dataset(const json& object, const std::string& pointer) const {
    DatasetEntry entry{.place = place_of(pointer)};
    read_block(entry.config, object, Block::data, pointer, {"name", "k", "best_known"});
    entry.name = read_own<std::string>(object, {.name = "name"}, pointer);
    entry.best_known = read_own<std::optional<double>>(
        object, {.name = "best_known", .type = Type::number, .min = 0}, pointer);
    if (object.contains("k"))
      entry.ks = read_values(option_named("k"), object["k"], pointer + "/k");
    return entry;
  }

  AlgorithmEntry read_algorithm(const json& node, const std::string& pointer) const {
    const json object = node.is_string() ? json{{"name", node}} : node;
    AlgorithmEntry entry{.place = place_of(pointer)};
    read_block(entry.config, object, Block::algorithm, pointer, {"label", "grid"});
    entry.label = read_own<std::string>(object, {.name = "label"}, pointer);
    if (!object.contains("grid")) return entry;
    require_object(object["grid"], pointer + "/grid");
    for (const auto& [key, values] : object["grid"].get_ref<const json::object_t&>()) {
      const std::string here = pointer_to(pointer + "/grid", key);
      const Option& option = option_for(Block::algorithm, key, here);
      if (entry.config.find(option.name) != nullptr) {
        throw ConfigError{{.place = place_of(here),
                           .cause = key + " is also set outside the grid",
                           .remedy = "remove one of the two"}};
      }
      entry.grid.push_back({&option, read_values(option, values, here)});
    }
    return entry;
  }

  Config read_budget(const json& object) const {
    Config budget;
    require_object(object, "/budget");
    for (const auto& [key, node] : object.get_ref<const json::object_t&>()) {
      if (std::ranges::count(budget_keys(), key) > 0) continue;
      throw ConfigError{{.place = place_of(pointer_to("/budget", key)),
                         .cause = "there is no such budget",
                         .remedy = suggest(key, budget_keys())}};
    }
    read_block(budget, object, Block::algorithm, "/budget");
    return budget;
  }

  /// Moves a block out of `root` if it is a list.
  std::vector<Config> take_blocks(json& root, Block block) const {
    const std::string pointer{info_of(block).pointer};
    const auto found = root.find(pointer.substr(1));
    if (found == root.end() || !found->is_array()) return {Config{}};
    auto list = read_list(*found, pointer, [&](const json& object, const std::string& here) {
      Config config;
      read_block(config, object, block, here);
      return config;
    });
    root.erase(found);
    return list;
  }

  void check_seeds(const json& root) const {
    if (!root.contains("seeds") || !root["seeds"].is_number()) return;
    throw ConfigError{{.place = place_of("/seeds"),
                       .cause = "one number could be a seed or a count",
                       .remedy = R"(give a list such as [1, 2, 3], or a range such as "1..30")"}};
  }
};

}  // namespace

const Words& budget_keys() {
  static const Words keys{"max_evaluations", "max_seconds", "max_iter"};
  return keys;
}

SweepConfig parse_sweep_config(const ConfigText& text) {
  const SweepReader reader{{text}};
  json root = reader.document();
  reader.check_seeds(root);
  SweepConfig sweep{.title = text.file.empty() ? "sweep" : text.file.stem(),
                    .datasets = {{.place = text.name}},
                    .algorithms = {{.place = text.name}}};
  const std::size_t keys = root.size();
  sweep.preprocess = reader.take_blocks(root, Block::preprocess);
  sweep.compute = reader.take_blocks(root, Block::compute);
  sweep.has_sweep_keys = root.size() < keys;

  const Words own{"datasets", "algorithms", "budget", "fitness"};
  reader.read_block(sweep.shared, root, Block::top, "", own);
  for (const std::string& key : own) sweep.has_sweep_keys |= root.contains(key);
  if (root.contains("datasets")) {
    sweep.datasets = reader.read_list(root["datasets"], "/datasets", [&](const auto&... entry) {
      return reader.read_dataset(entry...);
    });
  }
  if (root.contains("algorithms")) {
    sweep.algorithms =
        reader.read_list(root["algorithms"], "/algorithms",
                         [&](const auto&... entry) { return reader.read_algorithm(entry...); });
  }
  if (root.contains("budget")) sweep.budget = reader.read_budget(root["budget"]);
  if (root.contains("fitness")) {
    const Option& fitness = option_named("fitness");
    sweep.shared.set(fitness, reader.read_value(fitness, root["fitness"], "/fitness"));
  }
  return sweep;
}

bool is_sweep(const SweepConfig& config, const Config& flags) {
  Binder binder{flags};
  bind_sweep(binder);
  return config.has_sweep_keys || std::ranges::any_of(binder.settings(), [&](const Setting& own) {
           return flags.find(own.option->name) != nullptr ||
                  config.shared.find(own.option->name) != nullptr;
         });
}

SweepOptions bind_sweep(Binder& option) {
  SweepOptions sweep;
  option("seeds", sweep.seeds);
  option("rank_by", sweep.rank_by);
  option("success_tolerance", sweep.success_tolerance);
  return sweep;
}

}  // namespace covey
