#include "host/options/application_plans.hpp"

#include <algorithm>
#include <array>

namespace covey {
namespace {

using enum Type;

// clang-format off
constexpr auto options = std::to_array<Option>({
    {.name = "color_space", .block = Block::data, .type = choice,
     .help = "For an image: the features of a colour. Distances in lab are closer to those that the eye sees."},
    {.name = "spatial_weight", .block = Block::data, .type = number,
     .help = "For an image: how much a pixel's position counts. At 1, the longer side is as long as the range of a colour.", .min = 0, .max = 1e6},
    {.name = "mask", .block = Block::data, .type = path,
     .help = "For an image: one of the same size, black or transparent over the pixels to leave out."},
    {.name = "label_table", .block = Block::output, .type = boolean,
     .help = "For an image: write labels.csv or labels.npy, with an entry for each pixel, beside labels.png."},

    {.name = "test", .block = Block::detect, .type = paths,
     .help = "The rows to score and flag. By default they are those of the fit."},
    {.name = "normal", .block = Block::detect, .type = text,
     .help = "The value of the truth column that is no attack. By default it is normal, if that occurs."},
    {.name = "families", .block = Block::detect, .type = path,
     .help = "A table of two columns, a kind of attack and its family, for rates by family."},
    {.name = "false_alarm_rate", .block = Block::detect, .type = number,
     .help = "The threshold is the score that this share of the training rows exceed.", .min = 0, .max = 1},
    {.name = "labeling", .block = Block::detect, .type = choice,
     .help = "A score is the distance to: the nearby training rows, the nearest cluster that is normal by its size, or the nearest that is so by the majority of its true classes."},
    {.name = "normal_fraction", .block = Block::detect, .type = number,
     .help = "The share of the training rows that are surely normal.", .min = 0, .max = 1},
    {.name = "radius_quantile", .block = Block::detect, .type = number,
     .help = "In place of a threshold, flag the clusters that are not normal, and in the others the rows beyond this quantile of their distances.",
     .min = 1e-6, .max = 1, .zero = "none"},
});
// clang-format on

const Setting* find_setting(const std::vector<Setting>& settings, std::string_view name) {
  const auto found = std::ranges::find(settings, &option_named(name), &Setting::option);
  return found == settings.end() ? nullptr : &*found;
}

bool writes_by_cluster(const OutputOptions& output) {
  return output.distances || output.memberships;
}

/// Chosen on held-out training rows, as docs/detect.md tells.
std::vector<std::pair<std::string_view, Value>> detection_defaults(const Method& method) {
  std::vector<std::pair<std::string_view, Value>> defaults{{"k", std::int64_t{50}},
                                                           {"one_hot", true},
                                                           {"local_steps", std::int64_t{1}},
                                                           {"scores", Words{"none"}}};
  if (method.categories != Categories::all) defaults.emplace_back("scale", std::string{"minmax"});
  return defaults;
}

}  // namespace

std::span<const Option> application_options() {
  return options;
}

void bind_picture(Binder& option, PixelOptions& pixels, OutputOptions& output) {
  pixels.as_picture = true;
  option("mask", pixels.mask);
  option("label_table", output.label_table);
}

void bind_pixels(Binder& option, PixelOptions& pixels) {
  option("color_space", pixels.color_space, {{"rgb", ColorSpace::rgb}, {"lab", ColorSpace::lab}});
  option("spatial_weight", pixels.spatial_weight);
}

void allow_merging(FitPlan& plan) {
  // Bounds on sizes, ensembles and samples count rows, whatever their weights.
  const bool counts_rows = find_setting(plan.resolved, "size_min") != nullptr ||
                           find_setting(plan.resolved, "members") != nullptr ||
                           plan.settings.train_rows > 0;
  if (counts_rows || plan.method->has_front || writes_by_cluster(plan.output)) return;
  const Setting* const k = find_setting(plan.resolved, "k");
  const auto* const count = k != nullptr ? std::get_if<std::int64_t>(&k->value) : nullptr;
  // A file of centres is read after the rows.
  constexpr std::int64_t enough_for_any_file = 1 << 14;
  plan.read.pixels.least_merged_rows =
      std::max(count != nullptr ? *count : 1, plan.init_file.empty() ? 1 : enough_for_any_file);
}

void allow_merging(PredictPlan& plan) {
  if (plan.top == 1 && !writes_by_cluster(plan.output)) plan.read.pixels.least_merged_rows = 1;
}

void bind_detect(Binder& option, DetectPlan& plan) {
  option("test", plan.test);
  option("normal", plan.normal);
  option("families", plan.families);
  DetectOptions& rule = plan.options;
  option("false_alarm_rate", rule.false_alarm_rate);
  option(
      "labeling", rule.labeling,
      {{"nearby", Labeling::nearby}, {"size", Labeling::size}, {"majority", Labeling::majority}});
  option("normal_fraction", rule.normal_fraction);
  option("radius_quantile", rule.radius_quantile);
}

Config as_detection(Config config) {
  if (!config.has_any_of(Block::detect))
    config.set(option_named("false_alarm_rate"), {DetectOptions{}.false_alarm_rate});
  return config;
}

Config with_detection_defaults(Config config) {
  if (!config.has_any_of(Block::detect)) return config;
  if (config.find("radius_quantile") != nullptr && config.find("labeling") == nullptr)
    config.set(option_named("labeling"), {std::string{"size"}});
  // A first plan tells which options the fit takes. Any k will do for that.
  Config trial = config;
  if (trial.find("k") == nullptr) trial.set(option_named("k"), {std::int64_t{1}});
  const FitPlan plan = plan_fit(trial);
  for (const auto& [name, value] : detection_defaults(*plan.method)) {
    if (config.find("text_column") != nullptr && (name == "one_hot" || name == "scale")) continue;
    const bool is_set = config.find(name) != nullptr || (name == "k" && !plan.init_file.empty());
    if (!is_set && find_setting(plan.resolved, name) != nullptr)
      config.set(option_named(name), {value});
  }
  return config;
}

std::vector<Setting> detection_settings(const Method& method) {
  std::vector<Setting> settings = default_settings(Command::fit, method);
  std::erase_if(settings, [](const Setting& setting) {
    return std::ranges::count(options, setting.option->name, &Option::name) > 0;
  });
  for (const auto& [name, value] : detection_defaults(method)) {
    for (Setting& setting : settings) {
      if (setting.option->name == name) setting.value = value;
    }
  }
  const Config nothing;
  Binder binder{nothing};
  DetectPlan plan;
  bind_detect(binder, plan);
  settings.insert(settings.end(), binder.settings().begin(), binder.settings().end());
  return settings;
}

}  // namespace covey
