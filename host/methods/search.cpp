#include "host/methods/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace covey {
namespace {

std::vector<std::int64_t> count_to(std::int64_t end) {
  std::vector<std::int64_t> numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

SearchRun::SearchRun(Engine& engine, Buffer<double> first, const Shape& shape, Landscape landscape,
                     const SearchOptions& options)
    : engine_(engine),
      landscape_(std::move(landscape)),
      options_(options),
      start_(engine.seconds()),
      trials_(std::move(first)),
      members_(engine.allocate<double>(shape.values())),
      costs_(engine.upload(std::vector(shape.sets, HUGE_VAL))),
      trial_costs_(engine.allocate<double>(shape.sets)),
      idle_(engine.zeros<std::uint8_t>(shape.sets)),
      rivals_(engine.upload(count_to(shape.sets))),
      low_(engine.upload(landscape_.low)),
      high_(engine.upload(landscape_.high)),
      shared_state_(engine.zeros<SearchState>(1)),
      population_{.members = {members_.data(), shape},
                  .costs = costs_.data(),
                  .trials = {trials_.data(), shape},
                  .trial_costs = trial_costs_.data(),
                  .idle = idle_.data(),
                  .rivals = rivals_.data(),
                  .state = shared_state_.data(),
                  .limits = options.limits,
                  .evaluations_each = landscape_.evaluations_each,
                  .box = {low_.data(), high_.data()},
                  .form = landscape_.form,
                  .random = {options.seed, Purpose::search}} {
  judge(/*regardless=*/true);
  engine.for_each({steps::CloseGeneration{population_}});
  look();
}

Buffer<double> SearchRun::first_steps(double share) {
  const Shape& shape = population_.members.shape;
  Buffer<double> values = engine_.allocate<double>(shape.values());
  engine_.for_each({steps::ScatterSteps{population_, {values.data(), shape}, share}});
  return values;
}

void SearchRun::set_trials(std::int64_t count) {
  population_.trials.shape.sets = count;
  if (count <= trial_costs_.size()) return;
  trials_ = engine_.zeros<double>(population_.trials.shape.values());
  trial_costs_ = engine_.zeros<double>(count);
  idle_ = engine_.zeros<std::uint8_t>(count);
  rivals_ = engine_.zeros<std::int64_t>(count);
  population_.trials.values = trials_.data();
  population_.trial_costs = trial_costs_.data();
  population_.idle = idle_.data();
  population_.rivals = rivals_.data();
}

void SearchRun::adopt(const Population& round, bool regardless) const {
  engine_.for_each({steps::AdoptTrials{round, regardless}, steps::CloseRound{round, regardless}});
}

void SearchRun::judge(const Population& round, bool regardless) const {
  score(round);
  adopt(round, regardless);
}

void SearchRun::repeat(std::string_view stage, const std::function<void()>& generation,
                       std::int64_t rounds) {
  if (state_.ended) return;
  constexpr double closing_passes = 8;
  const SearchLimits& limits = options_.limits;
  const std::int64_t least = rounds * population_.trials.shape.sets * landscape_.evaluations_each;
  engine_.iterate({
      .stage = stage,
      .max_iterations =
          std::min(limits.generations, ceil_div(limits.evaluations - state_.evaluations, least)),
      .iteration =
          [&] {
            generation();
            engine_.for_each({steps::CloseGeneration{population_}});
          },
      .finished = [&] { return look(); },
      .time_share = options_.time_share,
      .first_seconds = (history_.front().seconds - start_) *
                       static_cast<double>(population_.trials.shape.sets) /
                       static_cast<double>(population_.members.shape.sets),
      .closing_iterations = closing_passes / static_cast<double>(least),
      // A graph holds every launch of a generation.
      .replayable = rounds * landscape_.evaluations_each <= 1000,
  });
}

bool SearchRun::look() {
  state_ = engine_.on_host(shared_state_)[0];
  const double seconds = engine_.seconds();
  for (auto generation = std::ssize(history_); generation < state_.generations; ++generation) {
    const SearchState::Entry& entry = state_.history[generation % max_burst];
    history_.push_back({generation, entry.evaluations, entry.cost, seconds});
  }
  if (options_.deadline > start_) {
    state_.share_of_time = std::min((seconds - start_) / (options_.deadline - start_), 1.0);
    engine_.upload(shared_state_.data(), &state_, 1);
  }
  return state_.ended;
}

Centers SearchRun::best() const {
  const Shape& shape = population_.members.shape;
  return {population_.members.at(state_.leader, 0), {1, shape.k, shape.d}};
}

bool SearchRun::converged() const {
  const std::int64_t patience = options_.limits.patience;
  return history_.back().objective == 0 ||
         (patience > 0 && history_.back().iteration - state_.generation_of_last_gain >= patience);
}

}  // namespace covey
