// The one driver of all population searches: budgets, stopping, bounds and history.
#pragma once

#include <functional>
#include <vector>

#include "covey/result.hpp"
#include "host/engine/engine.hpp"
#include "kernels/steps/search_steps.hpp"

namespace covey {

inline constexpr std::int64_t no_limit = std::int64_t{1} << 60;

/// What a search minimises.
struct Landscape {
  /// The bounds of each of a centre's d coordinates.
  std::vector<double> low;
  std::vector<double> high;
  CenterForm form;
  /// Queues what writes the cost of each trial that is not idle. It may also improve the trials.
  std::function<void(const Population&)> score;
  std::int64_t evaluations_each = 1;
};

struct SearchOptions {
  SearchLimits limits;
  std::uint64_t seed = 0;
  /// The search ends when this share of the engine's time limit is spent.
  double time_share = 1;
  /// That moment in the engine's seconds, if it is the only limit and so must drive the schedules.
  double deadline = 0;
};

class SearchRun {
 public:
  /// Scores `first` [shape], which become both the members and the trials.
  SearchRun(Engine& engine, Buffer<double> first, const Shape& shape, Landscape landscape,
            const SearchOptions& options);

  Engine& engine() const { return engine_; }
  const Population& population() const { return population_; }
  /// This many trials are made from now on.
  void set_trials(std::int64_t count);
  /// One array like the members, with first steps of up to this share of the box.
  Buffer<double> first_steps(double share);

  /// These queue a round's second half, for the population or for a view of it with other trials or
  /// rivals: scoring the trials, and adopting the better or else all.
  void score(const Population& round) const { landscape_.score(round); }
  void adopt(const Population& round, bool regardless = false) const;
  void judge(const Population& round, bool regardless = false) const;
  void judge(bool regardless = false) const { judge(population_, regardless); }
  /// Repeats what `generation` queues until a limit is reached. Its least cost is `rounds` rounds.
  void repeat(std::string_view stage, const std::function<void()>& generation,
              std::int64_t rounds = 1);

  /// For a generation that is long enough to be cut short.
  bool is_out_of_time() const { return engine_.must_stop(0, options_.time_share); }

  /// These hold once `repeat` has returned.
  Centers best() const;
  std::int64_t evaluations() const { return state_.evaluations; }
  /// Whether it ended for want of anything to gain, rather than at a limit.
  bool converged() const;
  /// By generation, in the engine's terms.
  const std::vector<HistoryEntry>& history() const { return history_; }

 private:
  /// Reads where the search stands, and returns whether it has ended.
  bool look();

  Engine& engine_;
  Landscape landscape_;
  SearchOptions options_;
  double start_;
  Buffer<double> trials_;
  Buffer<double> members_;
  Buffer<double> costs_;
  Buffer<double> trial_costs_;
  Buffer<std::uint8_t> idle_;
  Buffer<std::int64_t> rivals_;
  Buffer<double> low_;
  Buffer<double> high_;
  Buffer<SearchState> shared_state_;
  Population population_;
  SearchState state_{};
  std::vector<HistoryEntry> history_;
};

}  // namespace covey
