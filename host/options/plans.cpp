#include "host/options/plans.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "covey/error.hpp"
#include "host/engine/sparse_rows.hpp"
#include "host/options/application_plans.hpp"
#include "host/options/score_plans.hpp"
#include "host/options/shared_bindings.hpp"
#include "host/options/sweep_config.hpp"
#include "host/options/text_bindings.hpp"
#include "host/options/value.hpp"
#include "host/options/words.hpp"

namespace covey {
namespace {

// The names of k and the seed, which have a prefix where a fit has its own.
struct BlobNames {
  std::string_view k;
  std::string_view seed;
};

constexpr BlobNames in_fit{"generate_k", "generate_seed"};
constexpr BlobNames on_their_own{"k", "seed"};

// Lets the lists set the counts, unless the user set those otherwise.
void infer_counts(const Config& config, BlobOptions& blobs, const BlobNames& names) {
  Words settled;
  const auto infer = [&](std::string_view name, std::int64_t& count, std::string_view list,
                         std::size_t implied) {
    const bool fixed = config.find(name) != nullptr || std::ranges::count(settled, name) > 0;
    if (implied == 0 || (fixed && count != static_cast<std::int64_t>(implied))) {
      throw ConfigError{{
          .place = config.find(list)->place,
          .cause = fmt::format("this makes {} {}, but it is {}", option_named(name).key(), implied,
                               count),
          .remedy = "give each cluster one entry in each list, and each centre the same length",
      }};
    }
    count = static_cast<std::int64_t>(implied);
    settled.emplace_back(name);
  };
  if (!blobs.centers.empty()) infer(names.k, blobs.k, "centers", blobs.centers.size());
  for (const Numbers& center : blobs.centers) infer("dims", blobs.dims, "centers", center.size());
  if (blobs.spreads.size() != 1) infer(names.k, blobs.k, "spreads", blobs.spreads.size());
  if (blobs.sizes.empty()) return;

  const std::string& place = config.find("sizes")->place;
  for (const double size : blobs.sizes) {
    if (size != std::floor(size))
      reject_value(option_named("rows"), fmt::format("{}", size), place);
  }
  const double rows = std::accumulate(blobs.sizes.begin(), blobs.sizes.end(), 0.0);
  check_range(option_named("rows"), rows, place);
  infer(names.k, blobs.k, "sizes", blobs.sizes.size());
  infer("rows", blobs.rows, "sizes", static_cast<std::size_t>(rows));
}

void bind_blobs(Binder& option, const Config& config, BlobOptions& blobs, const BlobNames& names) {
  option("centers", blobs.centers);
  option("sizes", blobs.sizes);
  option("spreads", blobs.spreads);
  // Bound twice: the lists are checked against the counts given, and then supply the defaults.
  const auto bind_counts = [&](Binder& binder) {
    binder("rows", blobs.rows);
    binder("dims", blobs.dims);
    binder(names.k, blobs.k);
  };
  Binder given_counts{config};
  bind_counts(given_counts);
  infer_counts(config, blobs, names);
  bind_counts(option);
  option(names.seed, blobs.seed);
  if (blobs.k <= blobs.rows) return;
  throw ConfigError{
      {.cause = fmt::format("{} rows are too few to generate {} clusters", blobs.rows, blobs.k),
       .remedy = "ask for at least one row a cluster"}};
}

void bind_output(Binder& option, OutputOptions& output) {
  option("out", output.folder);
  option("format", output.format, {{"csv", Format::csv}, {"npy", Format::npy}});
  option("distances", output.distances);
  option("memberships", output.memberships);
  option("overwrite", output.overwrite);
}

void bind_work(Binder& option, const Config& config, FitPlan& plan) {
  if (plan.blobs) {
    bind_blobs(option, config, *plan.blobs, in_fit);
    bind_dtype(option, plan.read.dtype);
  } else {
    bind_file(option, plan.read);
    bind_features(option, plan.read);
    bind_text(option, plan.read.text);
  }
  bind_scale(option, plan.settings.scale);
  Words names;
  for (const Method& method : methods()) names.emplace_back(method.name);
  const std::size_t chosen = option.choose("algorithm", names.front(), names).value_or(0);
  if (plan.method == nullptr) plan.method = &methods()[chosen];
  plan.read.check_sparse = sparse_check(plan.method->bind(option), plan.settings.scale);
  plan.read.categories = plan.method->categories;
  option("train_rows", plan.settings.train_rows);
  option("seed", plan.settings.seed);
  bind_compute(option, config, plan.settings.compute, plan.read);
}

void bind_fit(Binder& option, const Config& config, FitPlan& plan) {
  bind_work(option, config, plan);
  bind_scores(option, config, plan.scores);
  if (needs_rows(plan.scores)) plan.read.check_sparse = refuse_sparse_rows;
  bind_top_terms(option, plan.output);
  if (!plan.blobs) option("keep_columns", plan.read.keep_columns);
  if (plan.detect) bind_detect(option, *plan.detect);
  if (!plan.blobs && !plan.detect) {
    bind_picture(option, plan.read.pixels, plan.output);
    bind_pixels(option, plan.read.pixels);
  }
  bind_output(option, plan.output);
}

void bind_bench(Binder& option, const Config& config, BenchPlan& plan) {
  bind_work(option, config, plan.fit);
  option("repeats", plan.repeats);
  option("row_counts", plan.row_counts);
  option("out", plan.fit.output.folder);
  option("overwrite", plan.fit.output.overwrite);
}

PredictPlan bind_predict(Binder& option, const Config& config) {
  PredictPlan plan;
  bind_file(option, plan.read);
  option("missing", plan.read.missing, {{"drop", Missing::drop}, {"error", Missing::error}});
  option("keep_columns", plan.read.keep_columns);
  option("top", plan.top);
  option("text_column", plan.read.text.column);
  bind_picture(option, plan.read.pixels, plan.output);
  bind_compute(option, config, plan.compute, plan.read);
  bind_output(option, plan.output);
  return plan;
}

GeneratePlan bind_generate(Binder& option, const Config& config) {
  GeneratePlan plan;
  bind_blobs(option, config, plan.blobs, on_their_own);
  bind_dtype(option, plan.dtype);
  option("threads", plan.threads);
  option("out", plan.file);
  option("overwrite", plan.overwrite);
  return plan;
}

ReadOptions bind_inspect(Binder& option) {
  ReadOptions read;
  bind_file(option, read);
  bind_features(option, read);
  bind_text(option, read.text);
  option("threads", read.threads);
  option("memory_limit", read.memory_limit);
  return read;
}

void require(const Config& config, std::string_view name, std::string_view remedy) {
  if (config.find(name) != nullptr) return;
  throw ConfigError{{.cause = fmt::format("{} is not set", name), .remedy = std::string{remedy}}};
}

void check_kept_columns(const Config& config, const ReadOptions& read, Format format) {
  if (read.keep_columns.empty() || format == Format::csv) return;
  throw ConfigError{{.place = config.find("keep_columns")->place,
                     .cause = "labels.npy cannot hold other columns",
                     .remedy = "remove it, or use --format csv"}};
}

/// Overlapping clusters, as many as are sought, at a size where a GPU may pay.
BlobOptions blobs_for_bench(const Config& config) {
  BlobOptions blobs{.rows = 1'000'000, .dims = 16, .spreads = {4}};
  if (const Given* k = config.find("k")) blobs.k = std::get<std::int64_t>(k->value);
  if (const Given* counts = config.find("row_counts")) {
    blobs.rows = 1;
    for (const double count : std::get<Numbers>(counts->value)) {
      blobs.rows = std::max(blobs.rows, static_cast<std::int64_t>(count));
    }
  }
  return blobs;
}

void complete(const Config& config, const Binder& binder, FitPlan& plan) {
  reject_unbound(config, binder, [&](const Option& option) -> std::string_view {
    if (option.block == Block::algorithm) return plan.method->name;
    if (plan.detect && !plan.blobs) return "detect";
    return plan.blobs ? "a fit of generated data" : "a fit of a file";
  });
  plan.init_file = binder.init_file();
  plan.member_files = binder.member_files();
  plan.resolved = binder.settings();
  if (!plan.blobs) require_data(plan.read);
  for (const Setting& setting : plan.resolved) {
    const Option& option = *setting.option;
    const bool may_be_unset = std::holds_alternative<std::monostate>(setting.value);
    if (!option.required || may_be_unset || (option.name == "k" && !plan.init_file.empty()))
      continue;
    require(config, option.name,
            fmt::format("add {} with {}, or set {} in the config", option.flag(),
                        expected_value(option), option.pointer()));
  }
}

}  // namespace

void bind_scale(Binder& option, Scale& scale) {
  option("scale", scale,
         {{"none", Scale::none},
          {"standard", Scale::standard},
          {"minmax", Scale::minmax},
          {"robust", Scale::robust},
          {"unit", Scale::unit}});
}

FitPlan plan_fit(const Config& config) {
  FitPlan plan;
  if (config.has_any_of(Block::generate) && config.find("path") == nullptr) plan.blobs.emplace();
  if (config.has_any_of(Block::detect)) plan.detect.emplace();
  Binder binder{config};
  bind_fit(binder, config, plan);
  complete(config, binder, plan);
  check_kept_columns(config, plan.read, plan.output.format);
  return plan;
}

BenchPlan plan_bench(const Config& config) {
  BenchPlan plan;
  if (config.find("path") == nullptr) plan.fit.blobs = blobs_for_bench(config);
  Binder binder{config};
  bind_bench(binder, config, plan);
  complete(config, binder, plan.fit);
  return plan;
}

BoundMethod bind_method(const Config& config, const FitPlan& plan,
                        const std::optional<MatrixView>& start, const Schema& schema) {
  Config complete = config;
  if (start && plan.member_files.empty() && config.find("k") == nullptr)
    complete.set(option_named("k"), {.value = start->rows});
  Binder binder{complete, start, schema.categorical()};
  return plan.method->bind(binder);
}

PredictPlan plan_predict(const Config& config) {
  Binder binder{config};
  PredictPlan plan = bind_predict(binder, config);
  reject_unbound(config, binder, "predict");
  require_data(plan.read);
  check_kept_columns(config, plan.read, plan.output.format);
  return plan;
}

GeneratePlan plan_generate(const Config& config) {
  Binder binder{config};
  GeneratePlan plan = bind_generate(binder, config);
  reject_unbound(config, binder, "generate");
  require(config, "out", "name the file to write, such as --out blobs.csv or --out blobs.npy");
  return plan;
}

ReadOptions plan_inspect(const Config& config) {
  Binder binder{config};
  ReadOptions read = bind_inspect(binder);
  reject_unbound(config, binder, "inspect");
  require_data(read);
  return read;
}

std::vector<Setting> default_settings(Command command, const Method& method) {
  const Config nothing;
  Binder binder{nothing};
  FitPlan of_file{.method = &method};
  DetectPlan detection;
  BlobOptions blobs;
  switch (command) {
    case Command::run:
      bind_blobs(binder, nothing, blobs, in_fit);
      bind_sweep(binder);
      bind_detect(binder, detection);
      [[fallthrough]];
    case Command::fit:
      bind_fit(binder, nothing, of_file);
      break;
    case Command::bench: {
      BenchPlan bench{.fit = of_file};
      blobs = blobs_for_bench(nothing);
      bind_blobs(binder, nothing, blobs, in_fit);
      bind_bench(binder, nothing, bench);
      break;
    }
    case Command::predict:
      bind_predict(binder, nothing);
      break;
    case Command::score:
      bind_score(binder, nothing);
      break;
    case Command::choose_k:
      bind_choice(binder, nothing);
      break;
    case Command::detect:
      return detection_settings(method);
    case Command::generate:
      bind_generate(binder, nothing);
      break;
    case Command::inspect:
      bind_inspect(binder);
      break;
  }
  return binder.settings();
}

}  // namespace covey
