// A plan is a config that has been checked and completed for one command. The functions that make
// one read no data, and throw ConfigError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "covey/detect.hpp"
#include "covey/scores.hpp"
#include "covey/settings.hpp"
#include "host/io/read_options.hpp"
#include "host/io/schema.hpp"
#include "host/options/binder.hpp"
#include "host/options/config.hpp"
#include "host/options/methods.hpp"
#include "host/output/output_options.hpp"

namespace covey {

/// Round Gaussian clusters. In a plan, each list is empty or has k elements.
struct BlobOptions {
  std::int64_t rows = 1000;
  std::int64_t dims = 2;
  std::int64_t k = 3;
  std::uint64_t seed = 0;
  Points centers;
  Numbers sizes;
  /// May also hold one for all.
  Numbers spreads{1};
};

struct ScoreRequest {
  /// Not set unless the user named some, or none.
  std::optional<std::vector<Score>> scores;
  /// Every score that the data allows.
  bool takes_all = false;
  std::int64_t sample = 0;
};

struct DetectPlan {
  DetectOptions options;
  /// Each of these may be empty.
  Words test;
  std::string normal;
  std::string families;
};

struct FitPlan {
  /// For generated data, only `dtype` is set.
  ReadOptions read;
  std::optional<BlobOptions> blobs;
  const Method* method = nullptr;
  /// Empty unless the fit starts from a file of centres.
  std::string init_file;
  /// For an ensemble, the files of labels that are its members.
  Words member_files;
  Settings settings;
  ScoreRequest scores;
  std::optional<DetectPlan> detect;
  OutputOptions output;
  /// Every option that the fit takes, with its value.
  std::vector<Setting> resolved;
};

struct BenchPlan {
  /// Of its output, only the folder and `overwrite` count. With no folder, nothing is written.
  FitPlan fit;
  std::int64_t repeats = 3;
  Numbers row_counts;
};

struct PredictPlan {
  ReadOptions read;
  std::int64_t top = 1;
  Compute compute;
  OutputOptions output;
};

struct GeneratePlan {
  BlobOptions blobs;
  DType dtype = DType::float64;
  int threads = 0;
  std::string file;
  bool overwrite = false;
};

void bind_scale(Binder& option, Scale& scale);

FitPlan plan_fit(const Config& config);

/// The plan's method, ready to run. `start` holds the centres of its `init_file`, which also set k,
/// or the labels of its `member_files`.
/// `schema` is that of the rows that it will get.
BoundMethod bind_method(const Config& config, const FitPlan& plan,
                        const std::optional<MatrixView>& start, const Schema& schema);

BenchPlan plan_bench(const Config& config);
PredictPlan plan_predict(const Config& config);
GeneratePlan plan_generate(const Config& config);
ReadOptions plan_inspect(const Config& config);

/// The commands that take options. `run` is `fit` with generated data as well.
enum class Command : std::uint8_t {
  fit,
  run,
  bench,
  predict,
  score,
  choose_k,
  detect,
  generate,
  inspect
};

/// What a command takes, with the defaults. `method` matters to `fit` and `run` only.
std::vector<Setting> default_settings(Command command, const Method& method);

}  // namespace covey
