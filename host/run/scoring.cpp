#include "host/run/scoring.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/io/names.hpp"
#include "host/methods/scores/contingency.hpp"
#include "host/options/score_plans.hpp"
#include "host/options/words.hpp"
#include "host/output/cluster_files.hpp"
#include "host/output/model_file.hpp"
#include "host/output/output_folder.hpp"
#include "host/run/dominance.hpp"
#include "host/run/label_file.hpp"
#include "host/run/stages.hpp"

namespace covey {
namespace {

constexpr const char* criteria_name = "criteria.csv";
constexpr const char* centers_name = "centers.csv";

std::string name_of(Score score) {
  return std::string{score_names()[static_cast<int>(score)]};
}

std::span<const std::int32_t> truth_of(const Dataset& data) {
  return data.truth ? std::span<const std::int32_t>{data.truth->codes} : std::span<std::int32_t>{};
}

Dataset read_for(const ReadOptions& read, Settings& settings, const RunHooks& hooks) {
  hooks.report({.stage = "reading"});
  Dataset data = read_dataset(read);
  settings.weights = data.weights;
  settings.compute.on_progress = hooks.on_progress;
  return data;
}

/// The model beside the labels of a fit, unless the user chose a metric or a scaling.
std::optional<SavedModel> model_of(const Config& config, const std::string& labels) {
  const std::filesystem::path path{labels};
  const std::filesystem::path folder = path.stem() == "labels" ? path.parent_path() : path;
  std::error_code ignored;
  if (config.find("metric") != nullptr || config.find("scale") != nullptr ||
      !std::filesystem::is_regular_file(folder / model_file_name, ignored)) {
    return std::nullopt;
  }
  return load_model(folder / model_file_name);
}

Dataset read_scored(ScorePlan& plan, const std::optional<SavedModel>& fit, const RunHooks& hooks) {
  const auto& asked = plan.request.scores;
  if (fit && !fit->schema.categorical().empty()) {
    for (const SchemaColumn& column : fit->schema.columns) {
      if (column.indexed) plan.read.categorical.push_back(column.name);
    }
    plan.read.categories = Categories::text;
  } else if (asked && !plan.request.takes_all && std::ranges::all_of(*asked, needs_truth)) {
    plan.read.categories = Categories::text;  // no feature counts, so any will do
  }
  Dataset data = read_for(plan.read, plan.settings, hooks);
  const auto own = std::ranges::find(data.features, "cluster", folded);
  if (own == data.features.end() || !plan.read.columns.empty()) return data;
  plan.read.ignore.push_back(*own);
  data = read_for(plan.read, plan.settings, hooks);
  data.notes.push_back("left out, as labels: " + shown(plan.read.ignore.back()));
  return data;
}

}  // namespace

Scores score_labels(const MatrixView& rows, std::span<const std::int32_t> labels,
                    std::span<const std::int32_t> truth, std::span<const Score> scores,
                    const ScoreOptions& options, const Settings& settings) {
  std::vector<Score> external;
  std::vector<Score> internal;
  for (const Score score : scores) (needs_truth(score) ? external : internal).push_back(score);
  const ScoreValues against =
      external.empty() ? ScoreValues{} : score_against(truth, labels, external, settings.weights);
  const ScoreValues from_rows =
      internal.empty() ? ScoreValues{} : score(rows, labels, internal, options, settings);
  auto next_against = against.begin();
  auto next_from_rows = from_rows.begin();
  Scores named;
  for (const Score score : scores) {
    named.push_back({name_of(score), needs_truth(score) ? *next_against++ : *next_from_rows++});
  }
  return named;
}

std::vector<Score> scores_for(const ScoreRequest& request, bool has_truth, bool also_internal) {
  if (request.scores && !request.takes_all) {
    const auto lacking = std::ranges::find_if(*request.scores, needs_truth);
    if (has_truth || lacking == request.scores->end()) return *request.scores;
    throw ConfigError{{.place = "scores",
                       .cause = name_of(*lacking) + " needs the true classes, and there are none",
                       .remedy = "name their column with --truth-column, or leave the score out"}};
  }
  const Score last = request.takes_all ? Score::partition_entropy
                     : also_internal   ? Score::davies_bouldin
                                       : Score::f_measure;
  std::vector<Score> scores;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    const auto score = static_cast<Score>(i);
    if (has_truth || !needs_truth(score)) scores.push_back(score);
  }
  return scores;
}

Scores score_fit(const Dataset& data, const Result& result, const ScoreRequest& request,
                 const Settings& settings) {
  return score_labels(data.matrix, result.labels, truth_of(data),
                      scores_for(request, data.truth.has_value()),
                      {.score_sample = request.sample, .model = &result.model}, settings);
}

void warn_of_undefined(const Scores& scores, std::vector<std::string>& warnings) {
  Words names;
  for (const auto& [name, value] : scores) {
    if (!value) names.push_back(name);
  }
  if (names.empty()) return;
  warnings.push_back(fmt::format(
      "no value for {}: a score is undefined for one cluster, for one row in each, and under some "
      "metrics and weights",
      join(names, ", ")));
}

ScoreReport run_score(const Config& config, const RunHooks& hooks) {
  const Stopwatch total;
  ScorePlan plan = plan_score(config);
  if (plan.labels.empty()) {
    throw ConfigError{{.cause = "there are no labels to score",
                       .remedy = "give --labels a file with a cluster column, or a fit's folder"}};
  }
  require_device(plan.settings.compute);
  const std::optional<SavedModel> fit = model_of(config, plan.labels);
  Dataset data = read_scored(plan, fit, hooks);
  if (fit && fit->schema.feature_names() == data.features) {
    plan.options.model = &fit->model;
    data.notes.emplace_back("the metric and the scaling are those of the fit");
  } else if (fit) {
    data.warnings.emplace_back(
        "the fit had other features, so its metric and scaling are not used; give the flags that "
        "it was read with");
    if (plan.read.categories != Categories::none) plan.options.metric = Metric::hamming;
  }
  const std::vector<std::int32_t> labels = read_labels(plan.labels, data, plan.read.threads);
  plan.options.score_sample = plan.request.sample;
  hooks.report({.stage = "scoring"});
  ScoreReport report{.rows = data.rows_read,
                     .rows_used = data.matrix.rows - std::ranges::count(labels, -1),
                     .k = renumbered(labels).count,
                     .features = data.features,
                     .scores = score_labels(data.matrix, labels, truth_of(data),
                                            scores_for(plan.request, data.truth.has_value(), true),
                                            plan.options, plan.settings),
                     .notes = data.notes,
                     .warnings = data.warnings};
  if (plan.request.sample < report.rows_used) report.score_sample = plan.request.sample;
  warn_of_undefined(report.scores, report.warnings);
  report.seconds = total.seconds();
  return report;
}

ChoiceReport run_choose_k(const Config& config, const RunHooks& hooks) {
  const Stopwatch total;
  ChoicePlan plan = plan_choice(config);
  Settings& settings = plan.settings;
  require_device(settings.compute);
  OutputFolder folder{
      plan.output,
      {title_of(plan.read) + "-choose-k", {criteria_name, centers_name}, plan.read.paths}};
  const Dataset data = read_for(plan.read, settings, hooks);
  const double read_seconds = total.seconds();
  settings.compute.interrupt = hooks.interrupt;
  if (hooks.on_fit_start) hooks.on_fit_start();

  ChoiceReport report{.choice = choose_k(data.matrix, plan.range, settings),
                      .rows = data.rows_read,
                      .rows_used = data.matrix.rows,
                      .features = data.features,
                      .seed = settings.seed,
                      .notes = data.notes,
                      .warnings = data.warnings};
  const KChoice& choice = report.choice;
  report.warnings.insert(report.warnings.end(), choice.warnings.begin(), choice.warnings.end());
  const Threads threads{settings.compute.threads};
  const std::string advice = settings.scale == Scale::none ? scaling_advice(data, threads) : "";
  if (!advice.empty()) report.warnings.push_back(advice);

  folder.files().add(criteria_name, criteria_csv(choice));
  folder.files().add(centers_name, [&](OutputFile& file) {
    write_centers(file, Format::csv, choice.centers, data.schema, {threads, nullptr});
  });
  report.seconds = {.read = read_seconds, .work = choice.seconds, .total = total.seconds()};
  report.folder = folder.files().folder();
  report.written = folder.commit_json(report_json(report));
  return report;
}

}  // namespace covey
