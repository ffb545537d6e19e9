#include "host/methods/descent.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/steps/descent_steps.hpp"

namespace covey {

std::vector<DescentOutcome> repeat_pass(Engine& engine, const std::function<void()>& step,
                                        const Buffer<DescentState>& states,
                                        const DescentOptions& options) {
  std::vector<DescentOutcome> outcomes(states.size());
  const auto look = [&] {
    bool finished = true;
    const double seconds = engine.seconds();
    for (std::int64_t set = 0; const DescentState& state : engine.on_host(states)) {
      DescentOutcome& outcome = outcomes[set++];
      outcome.converged = state.converged;
      for (auto pass = std::ssize(outcome.history); pass < state.passes; ++pass) {
        outcome.history.push_back({pass, pass + 1, state.costs[pass % max_burst], seconds});
      }
      finished = finished && (state.converged || state.passes > options.max_iter);
    }
    return finished;
  };
  engine.iterate({.stage = options.stage,
                  .max_iterations = options.max_iter + 1,
                  .iteration = step,
                  .finished = look,
                  .time_share = options.time_share,
                  .replayable = true});
  return outcomes;
}

std::vector<DescentOutcome> descend(Engine& engine, const Scorer& scorer, const Centers& centers,
                                    const DescentOptions& options) {
  const Shape shape = centers.shape;
  const auto costs = engine.allocate<double>(shape.sets);
  const auto idle = engine.zeros<std::uint8_t>(shape.sets);
  const auto states = engine.zeros<DescentState>(shape.sets);
  Buffer<double> priors;
  Buffer<double> penalties;
  if (options.priors) {
    const double even = 1 / static_cast<double>(shape.k);
    priors = engine.upload(std::vector(shape.centers(), even));
    penalties = engine.upload(std::vector(shape.centers(), penalty_of(even, scorer.rule().m)));
  }
  const steps::CloseDescentPass close{.shape = shape,
                                      .sums = scorer.sums(),
                                      .costs = costs.data(),
                                      .idle = idle.data(),
                                      .states = states.data(),
                                      .max_iter = options.max_iter,
                                      .tol = options.tol,
                                      .priors = priors.data(),
                                      .penalties = penalties.data(),
                                      .exact_priors = options.priors == PriorUpdate::exact,
                                      .m = scorer.rule().m};
  steps::MoveToPulls move = scorer.move(centers, idle.data());
  if (options.relocation) {
    move.round = &states.data()->passes;
    move.random = {*options.relocation, Purpose::relocation};
  }

  const auto step = [&] {
    scorer.pull(centers, costs.data(), idle.data(), penalties.data());
    engine.for_each({close, move});
  };
  std::vector<DescentOutcome> outcomes = repeat_pass(engine, step, states, options);
  if (!options.priors) return outcomes;
  const Array<double> learnt = engine.on_host(priors);
  for (std::int64_t set = 0; set < shape.sets; ++set) {
    outcomes[set].priors.assign(&learnt[set * shape.k], &learnt[set * shape.k] + shape.k);
  }
  return outcomes;
}

std::int64_t best_of(std::span<const DescentOutcome> outcomes) {
  const auto last_cost = [](const DescentOutcome& outcome) {
    return outcome.history.empty() ? HUGE_VAL : outcome.history.back().objective;
  };
  return std::ranges::min_element(outcomes, {}, last_cost) - outcomes.begin();
}

std::int64_t passes_of(std::span<const DescentOutcome> outcomes) {
  std::int64_t passes = 0;
  for (const DescentOutcome& outcome : outcomes) passes += std::ssize(outcome.history);
  return passes;
}

}  // namespace covey
