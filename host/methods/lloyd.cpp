#include "host/methods/lloyd.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/methods/refill.hpp"

namespace covey {
namespace {

class SquaredPasses : public LloydPasses {
 public:
  SquaredPasses(Engine& engine, std::int32_t* labels) : engine_(engine), labels_(labels) {}

  ClusterSums sum_layout() const override { return engine_.sum_layout(); }

  void iterate(const Lloyd& lloyd) override {
    engine_.assign({lloyd.centers, labels_, lloyd.sums, lloyd.tallies});
    engine_.for_each({steps::CloseAssignment{lloyd}, steps::ComputeMeans{lloyd},
                      steps::MoveCenters{lloyd}, steps::CloseIteration{lloyd}});
  }

  Array<double> costs(const Lloyd& one, std::int64_t set) override {
    const auto distances = engine_.allocate<double>(engine_.rows().n);
    const auto within = engine_.zeros<ExactSum>(one.centers.shape.k);
    const auto sizes = engine_.zeros<std::int64_t>(one.centers.shape.k);
    engine_.measure({one.centers, labels_of(set), distances.data(), within.data(), sizes.data()});
    return engine_.on_host(distances);
  }

  void refill(const Lloyd& one, std::int64_t set,
              const std::vector<steps::Refill>& chosen) override {
    const Buffer<steps::Refill> refills = engine_.upload(chosen);
    engine_.for_each(
        {steps::RefillClusters{engine_.rows(), one, labels_of(set), refills.data(), refills.size()},
         steps::ComputeMeans{one}, steps::MoveCenters{one}, steps::CloseIteration{one}});
  }

 private:
  std::int32_t* labels_of(std::int64_t set) const { return labels_ + set * engine_.rows().n; }

  Engine& engine_;
  std::int32_t* labels_;
};

class LloydRun {
 public:
  LloydRun(Engine& engine, const Centers& centers, const Buffer<std::int32_t>& labels,
           const LloydOptions& options, LloydPasses& passes)
      : engine_(engine),
        passes_(passes),
        labels_(labels.data()),
        empty_action_(options.empty_action),
        words_(engine.zeros<std::int64_t>(centers.shape.centers() *
                                          passes.sum_layout().record_words())),
        tallies_(engine.zeros<AssignTally>(centers.shape.sets)),
        states_(engine.zeros<LloydState>(centers.shape.sets)),
        means_(engine.allocate<double>(centers.shape.values())),
        shifts_(engine.allocate<double>(centers.shape.centers())),
        gains_(engine.allocate<double>(centers.shape.centers())),
        lloyd_{.centers = centers,
               .means = {means_.data(), centers.shape},
               .sums = passes.sum_layout(),
               .tallies = tallies_.data(),
               .states = states_.data(),
               .shifts = shifts_.data(),
               .gains = gains_.data(),
               .dtype = engine.rows().dtype,
               .unit_centers = engine.data().is_angular(),
               .pause_on_empty = options.empty_action != EmptyAction::keep,
               .max_iter = options.max_iter,
               .max_shift = options.max_shift},
        outcomes_(centers.shape.sets) {
    lloyd_.sums.words = words_.data();
    static_assert(no_label == -1);
    engine.fill_bytes(labels, 0xff);
  }

  std::vector<LloydOutcome> run() {
    bool finished = false;
    const Loop loop{.stage = "k-means",
                    .max_iterations = lloyd_.max_iter + 1,
                    .iteration = [&] { passes_.iterate(lloyd_); },
                    .finished = [&] { return finished = look(); },
                    .replayable = true};
    // A paused set sits out the rest of its burst, so it may need more than one loop.
    while (!finished && engine_.iterate(loop)) {
    }
    if (!finished) {
      lloyd_.max_iter = 0;
      passes_.iterate(lloyd_);
      look();
    }
    return std::move(outcomes_);
  }

 private:
  /// Reads where the sets stand and restarts those that are paused. Returns whether all are done.
  bool look() {
    const Array<LloydState> states = engine_.download(states_.data(), states_.size());
    const double seconds = engine_.seconds();
    bool finished = true;
    for (std::int64_t set = 0; set < states_.size(); ++set) {
      const LloydState& state = states[set];
      LloydOutcome& outcome = outcomes_[set];
      outcome.iterations = state.iterations;
      outcome.converged = state.converged;
      outcome.empty_clusters = state.empty_clusters;
      while (std::ssize(outcome.passes) < state.passes) {
        outcome.passes.push_back({state.fall[outcome.passes.size() % max_burst], seconds});
      }
      if (empty_action_ == EmptyAction::error && state.empty_clusters > 0) throw_empty(state);
      if (state.paused) resume(set, state);
      finished = finished && state.finished;
    }
    return finished;
  }

  /// Refills a set's empty clusters and ends the iteration that found them. This is rare enough to
  /// be done from the host.
  void resume(std::int64_t set, LloydState state) {
    const auto [sets, k, d] = lloyd_.centers.shape;
    const std::int64_t n = engine_.rows().n;
    const Lloyd one = lloyd_.only(set);
    const std::vector<steps::Refill> chosen =
        choose_refills(engine_, k, engine_.download(labels_ + set * n, n), passes_.costs(one, set));

    state.paused = false;
    state.refilled = !chosen.empty();
    const AssignTally running{};
    engine_.upload(one.states, &state, 1);
    engine_.upload(one.tallies, &running, 1);
    passes_.refill(one, set, chosen);
  }

  [[noreturn]] void throw_empty(const LloydState& state) const {
    throw DataError{{
        .place = fmt::format("iteration {}", state.passes),
        .cause = fmt::format("{} of the {} clusters have no rows", state.empty_clusters,
                             lloyd_.centers.shape.k),
        .remedy = "use --empty-action relocate, other starting centres or a smaller k",
    }};
  }

  Engine& engine_;
  LloydPasses& passes_;
  std::int32_t* labels_;
  EmptyAction empty_action_;
  Buffer<std::int64_t> words_;
  Buffer<AssignTally> tallies_;
  Buffer<LloydState> states_;
  Buffer<double> means_;
  Buffer<double> shifts_;
  Buffer<double> gains_;
  Lloyd lloyd_;
  std::vector<LloydOutcome> outcomes_;
};

}  // namespace

std::vector<LloydOutcome> run_lloyd(Engine& engine, const Centers& centers,
                                    const Buffer<std::int32_t>& labels,
                                    const LloydOptions& options) {
  SquaredPasses passes{engine, labels.data()};
  return run_lloyd(engine, centers, labels, options, passes);
}

std::vector<LloydOutcome> run_lloyd(Engine& engine, const Centers& centers,
                                    const Buffer<std::int32_t>& labels, const LloydOptions& options,
                                    LloydPasses& passes) {
  return LloydRun{engine, centers, labels, options, passes}.run();
}

std::vector<HistoryEntry> history_of(const LloydOutcome& outcome, double objective,
                                     const PreparedRows& data) {
  const std::int64_t passes = std::ssize(outcome.passes);
  std::vector<HistoryEntry> history(outcome.iterations + 1);
  for (std::int64_t iteration = outcome.iterations; iteration >= 0; --iteration) {
    const std::int64_t pass = std::min(iteration, passes - 1);
    history[iteration] = {iteration, pass + 1, objective, outcome.passes[pass].seconds};
    if (iteration < passes) objective += data.cost(std::max(outcome.passes[pass].fall, 0.0));
  }
  return history;
}

}  // namespace covey
