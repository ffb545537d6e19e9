// A C entry point to covey::fit, so that the Python benchmarks can time it in the process, and on
// the arrays, in which they time its peers.
#include <hwy/targets.h>

#include <cstdint>
#include <exception>
#include <string>

#include "covey/covey.hpp"

extern "C" {

struct BenchJob {
  const void* rows;
  std::int64_t is_float64;
  std::int64_t n;
  std::int64_t d;
  std::int64_t k;
  const void* centers;    // in the rows' type, or null to seed
  const double* weights;  // or null
  std::int64_t max_iter;
  double tol;
  std::int64_t n_init;
  std::uint64_t seed;
  const char* device;
  std::int64_t threads;
};

struct BenchOutcome {
  double objective;
  std::int64_t iterations;
  double seconds;
  double upload_seconds;
  double* centers;       // [k, d]
  std::int32_t* labels;  // [n], or null
};

/// Returns null, or the error's text.
const char* covey_bench_fit(const BenchJob* job, BenchOutcome* outcome) {
  static std::string error;
  try {
    const auto dtype = job->is_float64 != 0 ? covey::DType::float64 : covey::DType::float32;
    covey::KMeans method{
        .k = job->k, .n_init = job->n_init, .max_iter = job->max_iter, .tol = job->tol};
    if (job->centers != nullptr) method.centers.emplace(job->centers, dtype, job->k, job->d);
    covey::Settings settings{
        .seed = job->seed,
        .compute = {.device = job->device, .threads = static_cast<int>(job->threads)}};
    if (job->weights != nullptr) settings.weights = {job->weights, job->weights + job->n};
    const covey::Result result = covey::fit({job->rows, dtype, job->n, job->d}, method, settings);
    outcome->objective = result.objective;
    outcome->iterations = result.iterations;
    outcome->seconds = result.seconds;
    outcome->upload_seconds = result.upload_seconds;
    for (std::int64_t c = 0; c < job->k; ++c) {
      for (std::int64_t f = 0; f < job->d; ++f)
        outcome->centers[c * job->d + f] = result.centers(c, f);
    }
    if (outcome->labels != nullptr) std::ranges::copy(result.labels, outcome->labels);
    return nullptr;
  } catch (const std::exception& failure) {
    error = failure.what();
    return error.c_str();
  }
}

/// Must come before the first fit.
void covey_bench_limit_to_avx2() {
  hwy::DisableTargets(HWY_AVX2 - 1);
}
}
