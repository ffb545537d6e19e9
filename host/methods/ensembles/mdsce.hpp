#pragma once

#include "host/methods/ensembles/members.hpp"

namespace covey {

struct Breeding {
  Labelling answer;
  std::vector<FrontMember> front;
  std::int64_t generations = 0;
  std::int64_t evaluations = 0;
};

/// The multi-objective ensemble of Wang (2024): NSGA-II on deviation and connectivity (Handl and
/// Knowles, 2007), with dsce as its crossover.
Breeding mdsce(Engine& engine, const Members& first, const Ensemble& method, std::uint64_t seed,
               const Threads& threads);

}  // namespace covey
