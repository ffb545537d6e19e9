#include "kernels/cuda/trial.hpp"

#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/seeding_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "kernels/buffer.hpp"
#include "kernels/reference/reference_backend.hpp"
#include "kernels/sum_layout.hpp"

namespace covey::cuda {
namespace {

struct Answer {
  const char* name;
  std::vector<double> values;
};

class TrialRun {
 public:
  TrialRun(Backend& backend, const Trial& trial)
      : backend_(backend),
        trial_(trial),
        rows_(backend.bind(trial.rows)),
        center_values_(backend, trial.shape.values()),
        centers_{center_values_.data(), trial.shape} {}

  std::vector<Answer> answers() {
    const Magnitudes sizes = backend_.survey();
    answers_.push_back({"magnitude", {sizes.largest, sizes.smallest}});
    const ClusterSums sums = sum_layout(rows_.dtype, rows_.d, sizes, trial_.weight_sizes);
    backend_.reserve({.shape = trial_.shape,
                      .candidates = trial_.job == Job::seed ? trial_.shape.k : 0,
                      .sums = sums,
                      .many_passes = true,
                      .soft_shape = trial_.job == Job::soft ? trial_.shape : Shape{.sets = 0},
                      .soft_sums = true});
    set_centers(trial_.centers.front());
    if (trial_.job == Job::assign || trial_.job == Job::replay) assign(sums);
    if (trial_.job == Job::seed) seed();
    if (trial_.job == Job::pairwise) pairwise();
    if (trial_.job == Job::soft) soft_assign();
    return answers_;
  }

 private:
  template <class T>
  Buffer<T> filled(std::int64_t size, std::uint8_t byte = 0) {
    Buffer<T> buffer{backend_, size};
    backend_.fill(buffer.data(), byte, buffer.bytes());
    return buffer;
  }

  /// Notes number(item) for each item of the buffer.
  template <class T, class Number = std::identity>
  void note(const char* name, const Buffer<T>& buffer, Number number = {}) {
    std::vector<T> items(buffer.size());
    backend_.download(items.data(), buffer.data(), buffer.bytes());
    answers_.push_back({name, {}});
    for (const T& item : items) answers_.back().values.push_back(static_cast<double>(number(item)));
  }

  void set_centers(const std::vector<double>& values) {
    backend_.upload(centers_.values, values.data(), center_values_.bytes());
  }

  void assign(ClusterSums sums) {
    const Shape& shape = trial_.shape;
    const auto words = filled<std::int64_t>(shape.centers() * sums.record_words());
    const auto tallies = filled<AssignTally>(shape.sets);
    const auto labels = filled<std::int32_t>(shape.sets * rows_.n, 0xff);
    sums.words = words.data();
    const std::function<void()> directly = [&] {
      backend_.assign({centers_, labels.data(), sums, tallies.data()});
    };
    std::function<void()> replay;
    for (const std::vector<double>& values : trial_.centers) {
      set_centers(values);
      (replay ? replay : directly)();
      if (trial_.job == Job::replay && !replay) replay = backend_.record(directly);
      note("label", labels);
    }
    const bool lacks_graph = trial_.job == Job::replay && !replay && !backend_.is_host();
    answers_.push_back({"failure to record graph", {lacks_graph ? 1.0 : 0.0}});
    note("sum", words);
    note("count of moves", tallies, [](const AssignTally& tally) { return tally.moved; });
    note("gain", tallies, [](const AssignTally& tally) { return tally.gain.value(); });

    const auto within = filled<ExactSum>(shape.centers());
    const auto sizes = filled<std::int64_t>(shape.centers());
    backend_.measure({centers_, labels.data(), nullptr, within.data(), sizes.data()});
    note("cost", within, [](const ExactSum& sum) { return sum.value(); });
    note("size", sizes);
  }

  void seed() {
    const auto [sets, k, d] = trial_.shape;
    const auto nearest = filled<double>(sets * rows_.n);
    const auto closer = filled<std::uint32_t>(sets * rows_.n);
    const auto bits = filled<std::uint64_t>(sets * k);
    const auto drawn = filled<std::int64_t>(sets * k);
    const auto gains = filled<std::int64_t>(sets * k);
    const auto peaks = filled<double>(sets);
    const auto winners = filled<std::int32_t>(sets);
    const steps::DrawBits draw_bits{{}, 0, sets, 0, k, bits.data()};
    const steps::GatherRows gather{rows_, drawn.data(), sets * k, centers_.values};
    backend_.adopt_candidate({centers_, winners.data(), nullptr, nearest.data()});
    backend_.for_each({draw_bits});
    backend_.draw({sets, k, nearest.data(), bits.data(), peaks.data(), drawn.data()});
    note("draw", drawn);
    backend_.for_each({gather});
    backend_.try_candidates({centers_, nearest.data(), peaks.data(), closer.data(), gains.data()});
    backend_.adopt_candidate({centers_, winners.data(), closer.data(), nearest.data()});
    note("gain", gains);
    note("distance", nearest);
  }

  void pairwise() {
    const auto out = filled<double>(rows_.n * trial_.shape.k);
    backend_.pairwise({centers_, 0, rows_.n, out.data()});
    note("distance", out);
  }

  void soft_assign() {
    SoftSums sums{.d = rows_.d};
    const auto costs = filled<double>(trial_.shape.sets);
    const auto words = filled<double>(trial_.shape.centers() * sums.record_words());
    sums.words = words.data();
    backend_.soft_assign({.centers = centers_,
                          .rule = {SoftKind::fuzzy},
                          .arithmetic = {rows_.dtype},
                          .costs = costs.data(),
                          .sums = sums});
    note("cost", costs);
    note("sum", words);
  }

  Backend& backend_;
  const Trial& trial_;
  Rows rows_;
  Buffer<double> center_values_;
  Centers centers_;
  std::vector<Answer> answers_;
};

}  // namespace

std::string difference_from_reference(Backend& backend, const Trial& trial) {
  const std::vector<Answer> want = TrialRun{*make_reference_backend({}), trial}.answers();
  const std::vector<Answer> got = TrialRun{backend, trial}.answers();
  double tolerance = trial.job == Job::pairwise ? Pairwise::tolerance : 0;
  if (trial.job == Job::soft) tolerance = trial.rows.dtype == DType::float32 ? 1e-5 : 1e-12;
  for (std::size_t i = 0; i < want.size(); ++i) {
    const auto [wanted, found] = std::ranges::mismatch(
        want[i].values, got[i].values,
        [&](double a, double b) { return a == b || std::abs(a - b) <= tolerance * a; });
    if (wanted == want[i].values.end()) continue;
    return fmt::format("{} {} is {}, not {}", want[i].name, wanted - want[i].values.begin(), *found,
                       *wanted);
  }
  return {};
}

}  // namespace covey::cuda
