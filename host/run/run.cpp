#include "host/run/run.hpp"

#include <utility>

#include "covey/covey.hpp"
#include "host/io/documents.hpp"
#include "host/io/picture.hpp"
#include "host/options/application_plans.hpp"
#include "host/options/config_json.hpp"
#include "host/options/plans.hpp"
#include "host/output/cluster_files.hpp"
#include "host/output/model_file.hpp"
#include "host/output/output_folder.hpp"
#include "host/output/picture_files.hpp"
#include "host/output/row_files.hpp"
#include "host/run/detection.hpp"
#include "host/run/dominance.hpp"
#include "host/run/pictures.hpp"
#include "host/run/scoring.hpp"
#include "host/run/stages.hpp"
#include "host/run/texts.hpp"

namespace covey {
namespace {

constexpr const char* profile_name = "profile.csv";
constexpr const char* history_name = "history.csv";
constexpr const char* front_name = "front.csv";
constexpr const char* config_name = "config.resolved.json";

Words row_file_names(const OutputOptions& output) {
  Words names;
  if (output.label_table) names.push_back(table_name("labels", output.format));
  if (output.distances) names.push_back(table_name("distances", output.format));
  if (output.memberships) names.push_back(table_name("memberships", output.format));
  return names;
}

// An array cannot hold the names of categories.
Format centers_format(const FitPlan& plan) {
  return plan.read.categories == Categories::none ? plan.output.format : Format::csv;
}

OutputFolder::Run describe(const FitPlan& plan) {
  OutputFolder::Run run{title_of(plan.read), row_file_names(plan.output), plan.read.paths};
  run.files.insert(run.files.end(), {table_name("centers", centers_format(plan)), profile_name,
                                     history_name, model_file_name, config_name});
  if (plan.method->has_front) {
    run.files.insert(run.files.end(), {front_name, table_name("front_labels", plan.output.format)});
  }
  if (names_documents(plan.read)) run.files.emplace_back(terms_name);
  if (!plan.init_file.empty()) run.inputs.push_back(plan.init_file);
  run.inputs.insert(run.inputs.end(), plan.member_files.begin(), plan.member_files.end());
  return run;
}

void add_row_files(Staging& files, const OutputOptions& output, const Dataset& data,
                   const Model& model, const Nearest& nearest, Compute compute,
                   const RowWriter& writer) {
  if (output.label_table) {
    files.add(table_name("labels", output.format),
              [&](OutputFile& file) { write_labels(file, output.format, data, nearest, writer); });
  }
  if (data.picture) add_picture_files(files, data, model, nearest, writer.threads);
  compute.on_progress = nullptr;
  compute.interrupt = nullptr;
  const auto add_matrix = [&](const char* name, auto compute_blocks) {
    const auto stream = [&](const BlockSink& sink) {
      compute_blocks(model, data.matrix, sink, compute);
    };
    files.add(table_name(name, output.format), [&](OutputFile& file) {
      write_by_cluster(file, output.format, data, model.centers.rows(), stream, writer);
    });
  };
  if (output.distances) add_matrix("distances", transform);
  if (output.memberships) add_matrix("memberships", memberships);
}

// The plan's settings, with those that the fit worked out for itself.
std::vector<Setting> settings_used(const FitPlan& plan, const Result& result,
                                   const std::optional<Matrix>& centers) {
  std::vector<Setting> settings = plan.resolved;
  for (Setting& setting : settings) {
    if (setting.option->name == "k" && centers) setting.value = centers->rows();
    if (setting.option->name == "n_init") setting.value = result.n_init;
  }
  return settings;
}

void add_fit_files(Staging& files, const FitPlan& plan, const Dataset& data, const Result& result,
                   const RowWriter& writer) {
  add_row_files(files, plan.output, data, result.model, {result.labels, result.distances},
                plan.settings.compute, writer);
  files.add(table_name("centers", centers_format(plan)), [&](OutputFile& file) {
    write_centers(file, centers_format(plan), result.centers, data.schema, writer);
  });
  files.add(profile_name, [&](OutputFile& file) { write_profile(file, data, result, writer); });
  files.add(history_name, history_csv(result.history));
  if (plan.method->has_front) {
    files.add(front_name, front_csv(result));
    files.add(table_name("front_labels", plan.output.format), [&](OutputFile& file) {
      write_front_labels(file, plan.output.format, data, result.front, writer);
    });
  }
}

std::vector<std::int64_t> among_rows_read(std::vector<std::int64_t> rows, const Dataset& data) {
  if (data.picture) return data.picture->pixels_of(rows);
  for (std::int64_t& row : rows) {
    for (auto gap = data.left_out.begin(); gap != data.left_out.end() && *gap <= row; ++gap) ++row;
  }
  return rows;
}

template <class Outcome>
Report report_of(const Dataset& data, const Model& model, const Outcome& outcome) {
  Report report{.algorithm = model.algorithm,
                .rows = data.rows_read,
                .rows_used = data.matrix.rows,
                .features = data.features,
                .device = outcome.device,
                .notes = data.notes,
                .warnings = data.warnings};
  report.warnings.insert(report.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
  return report;
}

}  // namespace

Report run_fit(const Config& given, const RunHooks& hooks) {
  const Stopwatch total;
  const Config config = with_detection_defaults(given);
  FitPlan plan = plan_fit(config);
  allow_merging(plan);
  Settings& settings = plan.settings;
  require_device(settings.compute);
  OutputFolder folder{plan.output, describe(plan)};
  const Threads threads{settings.compute.threads};

  const Stopwatch reading;
  hooks.report({.stage = plan.blobs ? "generating" : "reading"});
  std::optional<Detection> detection;
  if (plan.detect) detection.emplace(plan, folder, threads);
  const Dataset data = detection ? detection->training() : load_data(plan, threads);
  expect_pictures(folder, data, plan.read, plan.output);
  const std::optional<Matrix> start = read_start(plan, data);
  const double read_seconds = reading.seconds();
  scores_for(plan.scores, data.truth.has_value());  // refuses before a long fit

  settings.weights = data.weights;
  settings.distances = plan.output.format == Format::csv && plan.output.label_table;
  if (data.schema.vocabulary) settings.distances = true;
  settings.compute.on_progress = hooks.on_progress;
  settings.compute.interrupt = hooks.interrupt;
  if (hooks.on_fit_start) hooks.on_fit_start();
  hooks.report({.stage = "fitting"});
  Result result = bind_method(config, plan, start, data.schema)(data.matrix, settings);
  if (data.picture) result.sizes = data.picture->sizes(result.labels, std::ssize(result.sizes));

  hooks.report({.stage = "writing"});
  add_fit_files(folder.files(), plan, data, result, {threads, hooks.on_progress});
  SavedModel saved{result.model, data.schema, plan.read.dtype};
  if (detection) {
    saved.alarm = detection->fit_rule(result.model);
    saved.normal = detection->normal();
  }
  folder.files().add(model_file_name, encode_model(saved));
  folder.files().add(
      config_name,
      resolved_config(settings_used(plan, result, plan.init_file.empty() ? std::nullopt : start)));
  Report report = report_of(data, result.model, result);
  report.sizes = result.sizes;
  report.fit = result;
  report.seed = settings.seed;
  report.scores = score_fit(data, result, plan.scores, settings);
  if (plan.scores.sample < report.rows_used) report.score_sample = plan.scores.sample;
  if (plan.scores.scores) warn_of_undefined(report.scores, report.warnings);
  if (data.schema.vocabulary) describe_texts(folder.files(), data, plan.output.top_terms, report);
  report.medoids = among_rows_read(result.model.medoids, data);
  const Metric metric = result.model.metric;
  const bool has_units = metric != Metric::precomputed && metric != Metric::hamming;
  if (settings.scale == Scale::none && !plan.blobs && !data.picture && has_units) {
    report.advice = scaling_advice(data, threads);
  }
  if (detection) detection->finish(saved, {threads, hooks.on_progress}, report);
  describe_picture(data, plan.output, report);
  report.seconds = {.read = read_seconds, .work = result.seconds, .total = total.seconds()};
  folder.commit(report);
  return report;
}

Report run_predict(const std::filesystem::path& model, const Config& config,
                   const RunHooks& hooks) {
  const Stopwatch total;
  PredictPlan plan = plan_predict(config);
  require_device(plan.compute);
  const std::filesystem::path model_file = model_path(model);
  const SavedModel saved = load_model(model_file);
  OutputFolder::Run run{title_of(plan.read) + "-predict", row_file_names(plan.output),
                        plan.read.paths};
  run.inputs.push_back(model_file);
  OutputFolder folder{plan.output, run};

  const Stopwatch reading;
  hooks.report({.stage = "reading"});
  if (!plan.read.dtype) plan.read.dtype = saved.dtype;
  plan.read.check_sparse = sparse_check(saved);
  if (!saved.alarm) allow_merging(plan);
  const Dataset data = read_dataset(plan.read, saved.schema);
  expect_pictures(folder, data, plan.read, plan.output);
  const double read_seconds = reading.seconds();

  const Stopwatch predicting;
  plan.compute.on_progress = hooks.on_progress;
  const Prediction prediction = predict(saved.model, data.matrix, plan.top, plan.compute);
  const double predict_seconds = predicting.seconds();

  const Threads threads{plan.compute.threads};
  add_row_files(folder.files(), plan.output, data, saved.model,
                {prediction.labels, prediction.distances, plan.top}, plan.compute,
                {threads, hooks.on_progress});
  Report report = report_of(data, saved.model, prediction);
  report.sizes.resize(saved.model.centers.rows());
  for (std::int64_t row = 0; row < data.matrix.rows; ++row) {
    ++report.sizes[prediction.labels[row * plan.top]];
  }
  if (data.picture)
    report.sizes = data.picture->sizes(prediction.labels, std::ssize(report.sizes), plan.top);
  describe_picture(data, plan.output, report);
  if (saved.alarm)
    report.detection = add_alarms(folder, saved, data, plan.compute, {threads, hooks.on_progress});
  report.seconds = {.read = read_seconds, .work = predict_seconds, .total = total.seconds()};
  folder.commit(report);
  return report;
}

}  // namespace covey
