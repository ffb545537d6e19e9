// Each move of a search against its published formula, on numbers small enough to follow by hand.
#include <map>
#include <set>

#include "host/methods/searches/searches.hpp"
#include "kernels/steps/ant_steps.hpp"
#include "kernels/steps/bee_steps.hpp"
#include "kernels/steps/evolution_steps.hpp"
#include "kernels/steps/fish_steps.hpp"
#include "kernels/steps/frog_steps.hpp"
#include "kernels/steps/genetic_steps.hpp"
#include "kernels/steps/harmony_steps.hpp"
#include "kernels/steps/immune_steps.hpp"
#include "kernels/steps/particle_steps.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Pointwise;

constexpr std::uint64_t seed = 5;

auto near(const Doubles& want) {
  return Pointwise(DoubleNear(1e-12), want);
}

class SearchSteps : public OnBackend {
 protected:
  /// Members of one centre in the box [0, 100]^d. A trial costs its first coordinate.
  const Population& start(const Doubles& members, std::int64_t d, std::int64_t generations = 100) {
    copies_.reset();
    bench_.emplace(GetParam(), rows_);
    Landscape landscape{.low = Doubles(d, 0), .high = Doubles(d, 100)};
    landscape.score = [this, d](const Population& population) {
      const Doubles trials = read(population.trials);
      Doubles costs;
      for (std::size_t i = 0; i < trials.size(); i += d) costs.push_back(trials[i]);
      write(population.trial_costs, costs);
    };
    search_.emplace(engine(), engine().upload(members), Shape{std::ssize(members) / d, 1, d},
                    landscape, SearchOptions{.limits = {generations, no_limit, 0}, .seed = seed});
    return search_->population();
  }

  Engine& engine() { return bench_->engine; }
  Doubles read(const Centers& centers) {
    return to_vector(engine().download(centers.values, centers.shape.values()));
  }
  void write(double* target, const Doubles& values) {
    engine().upload(target, values.data(), std::ssize(values));
  }
  SearchState state() { return engine().download(search_->population().state, 1)[0]; }

  /// The numbers that a trial's only centre gets in the first round, and the trial as a whole.
  static Uniforms draws(std::int64_t trial) { return {{seed, Purpose::search}, trial, 1, 0}; }
  static Uniforms shared_draws(std::int64_t trial) {
    return {{seed, Purpose::search}, trial, 1, 1};
  }

  Buffer<std::int64_t> rank_and_open() {
    const Population& population = search_->population();
    auto ranked = engine().allocate<std::int64_t>(population.members.shape.sets);
    engine().for_each(
        {steps::RankMembers{population, ranked.data()}, steps::OpenRound{population, 1}});
    return ranked;
  }

  Walkers walkers() {
    copies_.emplace(*search_);
    const Population& bests = search_->population();
    return {bests, {copies_->values.data(), bests.members.shape}, copies_->costs.data()};
  }

  Matrix rows_ = column({77});
  std::optional<Bench> bench_;
  std::optional<SearchRun> search_;
  std::optional<MemberCopies> copies_;
};

TEST_P(SearchSteps, AParticleIsPulledToItsOwnBestAndToTheLeader) {
  const Population& swarm = start({10, 40}, 1);
  write(swarm.trials.values, {12, 50});
  const auto velocities = engine().upload(Doubles{1, -2});
  const Centers speeds{velocities.data(), swarm.members.shape};
  engine().for_each({steps::MoveParticle{swarm, speeds, {0.5, 0.1}, 1, 0.25, 1}});
  Uniforms first = draws(0);
  Uniforms second = draws(1);
  Doubles want{0.5 * 1 + first.next() * (10 - 12), 0.5 * -2 + second.next() * (40 - 50)};
  want[0] += 0.25 * first.next() * (10 - 12);
  want[1] += 0.25 * second.next() * (10 - 50);
  EXPECT_THAT(read(speeds), Pointwise(DoubleNear(1e-12), want));
  EXPECT_THAT(read(swarm.trials), Pointwise(DoubleNear(1e-12), {12 + want[0], 50 + want[1]}));
}

TEST_P(SearchSteps, WithoutPullsASpeedShrinksIsLimitedAndStopsAtTheWall) {
  const Population& swarm = start({10, 40, 95}, 1, /*generations=*/2);
  const auto velocities = engine().upload(Doubles{8, -90, 16});
  const Centers speeds{velocities.data(), swarm.members.shape};
  const steps::MoveParticle move{swarm, speeds, {0.5, 0.25}, 0, 0, 0.2};
  engine().for_each({steps::OpenRound{swarm, 1}, move});
  EXPECT_THAT(read(speeds), ElementsAre(4, -20, 0));
  EXPECT_THAT(read(swarm.trials), ElementsAre(14, 20, 100));
  search_->judge();
  EXPECT_THAT(read(swarm.members), ElementsAre(10, 20, 95));
  engine().for_each({steps::CloseGeneration{swarm}, steps::OpenRound{swarm, 1}, move});
  EXPECT_THAT(read(speeds), ElementsAre(1, -5, 0));  // the last generation has the last inertia
}

TEST_P(SearchSteps, AMutantIsABasePlusAScaledDifferenceOfOthers) {
  const Doubles members{50, 41, 44, 52};
  const Population& population = start(members, 1);
  for (const bool from_leader : {false, true}) {
    engine().for_each({steps::MakeTrial{population, from_leader, {0.5, 0.5}, {1, 1}}});
    const Doubles trials = read(population.trials);
    for (std::int64_t i = 0; i < 4; ++i) {
      Doubles others = members;
      others.erase(others.begin() + i);
      std::ranges::sort(others);
      Doubles possible;
      do {
        possible.push_back((from_leader ? 41 : others[0]) + 0.5 * (others[1] - others[2]));
      } while (std::ranges::next_permutation(others).found);
      EXPECT_THAT(possible, ::testing::Contains(trials[i]));
    }
  }
}

TEST(Donors, AreAllDifferentAndEquallyLikely) {
  SearchState state{};
  const Population population{.members = {nullptr, {5, 1, 3}}, .state = &state};
  std::map<std::tuple<int, int, int>, int> counts;
  for (; state.round < 4800; ++state.round) {
    const Donors donors = choose_donors(population, 2);
    ASSERT_EQ((std::set<std::int64_t>{2, donors.base, donors.plus, donors.minus}).size(), 4);
    ++counts[{donors.base, donors.plus, donors.minus}];
  }
  EXPECT_EQ(counts.size(), 4 * 3 * 2);
  for (const auto& [donors, count] : counts) EXPECT_NEAR(count, 200, 60);
}

TEST_P(SearchSteps, WithNoCrossoverOneCoordinateChanges) {
  const Doubles members{50, 51, 53, 41, 47, 30, 44, 62, 71, 52, 36, 45};
  const Population& population = start(members, 3);
  engine().for_each({steps::MakeTrial{population, false, {0.5, 0.5}, {0, 0}}});
  const Doubles trials = read(population.trials);
  for (std::size_t i = 0; i < trials.size(); i += 3) {
    EXPECT_EQ((trials[i] != members[i]) + (trials[i + 1] != members[i + 1]) +
                  (trials[i + 2] != members[i + 2]),
              1);
  }
}

TEST_P(SearchSteps, TheScaleFactorRisesAsCostsDrawTogether) {
  const auto scale_at = [&](const Doubles& costs) {
    const Population& population = search_->population();
    write(population.costs, costs);
    SearchState changed = state();
    changed.scored = true;
    engine().upload(population.state, &changed, 1);
    const auto second_coordinate = [&](Ramp scale) {
      engine().for_each({steps::MakeTrial{population, true, scale, {1, 1}}});
      return read(population.trials)[1] - 50;
    };
    engine().for_each({steps::CloseGeneration{population}});
    return second_coordinate({0.4, 0.9}) / second_coordinate({1, 1});
  };
  start({10, 50, 30, 51, 10, 53, 30, 57}, 2);
  EXPECT_DOUBLE_EQ(state().first_spread, 0.5);
  EXPECT_NEAR(scale_at({10, 30, 10, 30}), 0.4, 1e-12);
  EXPECT_NEAR(scale_at({15, 25, 15, 25}), 0.65, 1e-12);
  EXPECT_NEAR(scale_at({20, 20, 20, 20}), 0.9, 1e-12);
}

TEST_P(SearchSteps, FrogsAreDealtInTurnAndTheWorstLeaps) {
  start({60, 10, 30, 90, 20, 50}, 1);
  search_->set_trials(2);
  const Population& frogs = search_->population();
  const auto ranked = engine().allocate<std::int64_t>(6);
  const auto guides = engine().allocate<std::int64_t>(2);
  const Pond pond{frogs, ranked.data(), guides.data()};
  engine().for_each({steps::RankMembers{frogs, ranked.data()}, steps::OpenRound{frogs, 3},
                     steps::PickFrogs{pond}});
  // The memeplexes are {10, 30, 60} and {20, 50, 90}.
  EXPECT_THAT(engine().on_host(ranked), ElementsAre(1, 4, 2, 5, 0, 3));
  EXPECT_THAT(engine().on_host(guides), ElementsAre(1, 4));
  EXPECT_THAT(engine().download(frogs.rivals, 2), ElementsAre(0, 3));

  const auto last_steps = engine().upload(Doubles{8, 0, 0, -4, 0, 0});
  const Centers memory{last_steps.data(), frogs.members.shape};
  const auto leap = [&](LeapKind kind, const Centers& remembered, double step_max = 1) {
    engine().for_each({steps::Leap{pond, kind, step_max, remembered, {0.5, 0}, engine().rows()}});
    return read(frogs.trials);
  };
  const double r = draws(0).next();
  const double s = draws(1).next();
  EXPECT_THAT(leap(LeapKind::to_guide, {}), near({60 + r * -50, 90 + s * -70}));
  EXPECT_THAT(leap(LeapKind::to_guide, {}, 1e-4), near({59.99, 89.99}));
  EXPECT_THAT(leap(LeapKind::to_guide, memory), near({60 + 4 + r * -50, 90 - 2 + s * -70}));
  EXPECT_THAT(read(memory), near({4 + r * -50, 0, 0, -2 + s * -70, 0, 0}));
  EXPECT_THAT(leap(LeapKind::to_leader, memory), near({60 + r * -50, 90 + s * -80}));

  // A leap that helps is kept, and only the other memeplex goes on to a random row.
  write(frogs.trials.values, {65, 5});
  search_->judge();
  EXPECT_THAT(leap(LeapKind::anywhere, {}), ElementsAre(77, 5));
  search_->judge(/*regardless=*/true);
  EXPECT_THAT(read(frogs.members), ElementsAre(77, 10, 30, 5, 20, 50));
  EXPECT_EQ(state().leader, 3);
  EXPECT_EQ(state().evaluations, 6 + 2 + 1);
}

TEST(Draws, AreNormalOrInProportionToTheWheel) {
  Doubles totals{1, 1, 4};
  const Wheel wheel{totals.data(), 3};
  EXPECT_EQ((Sizes{wheel.spin(0), wheel.spin(0.249), wheel.spin(0.25), wheel.spin(0.999)}),
            (Sizes{0, 0, 2, 2}));
  Uniforms random{{seed, Purpose::search}, 0, 0, 0};
  Doubles moments(4);
  for (int i = 0; i < 40'000; ++i) {
    const double value = normal(random);
    for (int power = 0; power < 4; ++power) moments[power] += std::pow(value, power + 1) / 40'000;
  }
  EXPECT_THAT(moments, ElementsAre(DoubleNear(0, 0.02), DoubleNear(1, 0.03), DoubleNear(0, 0.1),
                                   DoubleNear(3, 0.2)));
}

TEST_P(SearchSteps, TheBestOfMembersAndTrialsSurvive) {
  start({30, 10, 50}, 1);
  search_->set_trials(4);
  const auto ranked = rank_and_open();
  write(search_->population().trials.values, {40, 20, 35, 5});
  keep_the_best(*search_, ranked);
  EXPECT_THAT(read(search_->population().members), ElementsAre(20, 10, 5));
  EXPECT_EQ(state().leader, 2);
}

TEST_P(SearchSteps, TheLeaderStaysAnEliteAmongItsEquals) {
  const Population& population = start({30, 10, 50}, 1);
  write(population.costs, {10, 10, 10});
  const auto ranked = rank_and_open();
  EXPECT_THAT(engine().on_host(ranked), ElementsAre(1, 0, 2));
  const Population children = all_but_elites(*search_, 1, ranked);
  write(children.trials.values, {70, 80});
  search_->judge(children, /*regardless=*/true);
  EXPECT_THAT(read(population.members), ElementsAre(70, 10, 80));
}

TEST_P(SearchSteps, AChildHasWholeCentresOfTournamentWinnersAndMayMutate) {
  const Doubles members{50, 1, 20, 2, 40, 3, 30, 4, 60, 5, 10, 6};
  const Population& population = start(members, 2);
  rank_and_open();
  for (const auto [crossover, mutation] : {std::array{0.0, 0.0}, {1, 0}, {1, 1}}) {
    engine().for_each({steps::Breed{population, crossover, mutation}});
    Doubles want;
    for (std::int64_t child = 0; child < 6; ++child) {
      Uniforms shared = shared_draws(child);
      Sizes parents(2);
      for (std::int64_t& parent : parents) {
        parent = std::min({shared.below(6), shared.below(6)},
                          [&](auto a, auto b) { return members[2 * a] < members[2 * b]; });
      }
      Uniforms random = draws(child);
      const std::int64_t parent = parents[random.next() < 0.5 * crossover ? 1 : 0];
      for (std::int64_t f = 0; f < 2; ++f) {
        const double shift = random.next() < mutation ? 10 * normal(random) : 0;
        want.push_back(std::max(members[2 * parent + f] + shift, 0.0));
      }
    }
    EXPECT_THAT(read(population.trials), near(want));
  }
}

TEST_P(SearchSteps, AnAntStraysFromItsGuideAsFarAsTheArchiveIsSpread) {
  // The second coordinate is the same in all, and so is reproduced.
  const Population& archive = start({44, 7, 40, 7, 52, 7}, 2);
  const auto ranked = rank_and_open();
  const auto only_the_second_best = engine().upload(Doubles{0, 1, 1});
  engine().for_each(
      {steps::FollowGuide{archive, ranked.data(), {only_the_second_best.data(), 3}, 0.5}});
  Doubles want;
  for (std::int64_t ant = 0; ant < 3; ++ant) {
    Uniforms random = draws(ant);
    want.insert(want.end(), {44 + 0.5 * (4 + 8) / 2 * normal(random), 7});
  }
  EXPECT_THAT(read(archive.trials), near(want));
}

TEST_P(SearchSteps, AnnealingStepsShrinkWithTheRootOfTheHeat) {
  const Population& bests = start(Doubles(20, 50), 1);
  const Walkers chains = walkers();
  SearchState later = state();
  later.generations = 3;
  engine().upload(bests.state, &later, 1);
  engine().for_each(
      {steps::OpenRound{bests, 1}, steps::Perturb{chains, {1, 0.5}, engine().rows()}});
  Doubles want;
  for (std::int64_t chain = 0; chain < 20; ++chain) {
    Uniforms random = shared_draws(chain);
    random.next();
    want.push_back(random.next() < 0.2 ? 77 : 50 + 10 * 0.5 * normal(random));
  }
  EXPECT_THAT(want, ::testing::Contains(77));
  EXPECT_THAT(read(bests.trials), near(want));
}

TEST_P(SearchSteps, AChainTakesARiseByItsTemperatureAndItsBestIsKept) {
  const Population& bests = start(Doubles(400, 50), 1);
  const Walkers chains = walkers();
  const auto taken = [&](double trial, double temperature) {
    write(bests.trials.values, Doubles(400, trial));
    engine().for_each({steps::OpenRound{bests, 1}});
    search_->judge();
    engine().for_each({steps::TakeTrials{chains, {temperature, 0.5}}});
    return std::ranges::count(read(chains.places), trial);
  };
  EXPECT_EQ(taken(40, 0), 400);
  EXPECT_EQ(taken(41, 0), 0);
  EXPECT_NEAR(taken(43, 3), 400 / std::exp(1), 30);
  EXPECT_THAT(read(bests.members), Each(40));
}

TEST_P(SearchSteps, CrowdedAntibodiesBreedLessAndPoorOnesMutateMore) {
  const Population& antibodies = start({10, 40, 40.25, 20}, 1);
  rank_and_open();
  const auto totals = engine().allocate<double>(4);
  const Wheel parents{totals.data(), 4};
  engine().for_each({steps::RateMembers{antibodies, 0.01, parents}});
  EXPECT_THAT(to_vector(engine().on_host(totals)), near({1, 0.25 / 2, 10 / 40.25 / 2, 0.5}));

  write(totals.data(), {0, 1, 0, 0});
  engine().for_each({steps::AddUpWheel{parents},
                     steps::CloneAntibody{antibodies, parents, 0.1, 1, engine().rows()}});
  Doubles want(4, 77);
  for (std::int64_t clone = 0; clone < 3; ++clone) {
    Uniforms random = draws(clone);
    want[clone] = 40 + 10 * std::exp(-0.25) * normal(random);
  }
  EXPECT_THAT(read(antibodies.trials), near(want));
}

TEST_P(SearchSteps, TheWorstOfTheComplexIsReflectedThroughTheOthers) {
  Population complex = start({50, 90, 30, 40}, 1);
  const auto ranked = rank_and_open();
  complex.trials.shape.sets = 1;
  complex.rivals = ranked.data() + 2;
  const auto reflect = [&](double factor) {
    engine().for_each({steps::ReflectWorst{complex, ranked.data(), 3, factor}});
    search_->judge(complex);
    return read(complex.members);
  };
  EXPECT_THAT(reflect(-2), ElementsAre(50, 90, 30, 40));  // 65 is worse
  EXPECT_THAT(reflect(1.5), ElementsAre(35 - 1.5 * 15, 90, 30, 40));
  EXPECT_THAT(reflect(2), ElementsAre(12.5, 90, 30, 40));  // the first success stands
}

TEST_P(SearchSteps, AHarmonyIsRememberedAdjustedOrRandom) {
  const Population& memory = start({10, 20, 30}, 1);
  rank_and_open();
  const auto improvise = [&](double memory_rate, double pitch_rate) {
    engine().for_each({steps::Improvise{memory, memory_rate, pitch_rate, 0.02}});
    return read(memory.trials);
  };
  Doubles remembered;
  Doubles adjusted;
  Doubles invented;
  for (std::int64_t trial = 0; trial < 3; ++trial) {
    Uniforms random = draws(trial);
    const Doubles r{random.next(), random.next(), random.next(), random.next()};
    remembered.push_back(10 + 10 * std::floor(3 * r[1]));
    adjusted.push_back(remembered.back() + 2 * (2 * r[3] - 1));
    invented.push_back(100 * r[1]);
  }
  EXPECT_EQ(improvise(1, 0), remembered);
  EXPECT_THAT(improvise(1, 1), near(adjusted));
  EXPECT_THAT(improvise(0, 0), near(invented));
}

TEST_P(SearchSteps, BeesVisitSourcesAndAScoutGivesUpOne) {
  const Doubles members{40, 50, 60};
  const Population& sources = start(members, 1);
  rank_and_open();
  const auto visited = engine().zeros<std::int64_t>(3);
  const auto failures = engine().upload(Sizes{9, 3, 2});
  const Colony colony{sources, visited.data(), failures.data()};
  engine().for_each({steps::VisitSource{colony, {}}});
  Doubles want;
  for (std::int64_t bee = 0; bee < 3; ++bee) {
    Uniforms random = shared_draws(bee);
    const Doubles r{random.next(), random.next(), random.next(), random.next()};
    const double other = members[(bee + (r[2] < 0.5 ? 1 : 2)) % 3];
    want.push_back(members[bee] + (2 * r[3] - 1) * (members[bee] - other));
  }
  EXPECT_THAT(read(sources.trials), near(want));

  const auto only_the_second = engine().upload(Doubles{0, 1, 1});
  engine().for_each({steps::VisitSource{colony, {only_the_second.data(), 3}}});
  write(sources.trials.values, {48, 45, 47});
  search_->score(sources);
  engine().for_each({steps::BookVisits{colony}});
  search_->adopt(sources);
  EXPECT_THAT(read(sources.members), ElementsAre(40, 45, 60));
  EXPECT_THAT(engine().on_host(failures), ElementsAre(9, 1, 2));

  Population scout = sources;
  scout.trials.shape.sets = 1;
  const auto after_scout = [&](std::int64_t limit) {
    engine().for_each(
        {steps::OpenRound{scout, 1}, steps::SendScout{colony, limit, engine().rows()}});
    search_->judge(scout, /*regardless=*/true);
    return read(sources.members);
  };
  EXPECT_THAT(after_scout(2), ElementsAre(40, 45, 60));
  EXPECT_THAT(after_scout(0), ElementsAre(40, 45, 77));
}

TEST_P(SearchSteps, AFishFollowsOthersInSightOrElseForages) {
  // Each sees 8 either way. The second sees half the school, which is too many.
  const Population& bests = start({10, 17, 20, 24, 60, 64}, 1);
  const auto guides = engine().zeros<std::int64_t>(6);
  const auto decided = engine().zeros<std::uint8_t>(6);
  const School school{walkers(), {0.08, 0.08}, guides.data(), decided.data()};
  engine().for_each({steps::OpenRound{bests, 1}, steps::LookAround{school, 0.5}});
  EXPECT_THAT(engine().on_host(guides), ElementsAre(1, no_rival, 1, 1, 5, 4));
  EXPECT_EQ(read(bests.trials)[3], 18.5);
  search_->judge();
  engine().for_each({steps::ChooseTarget{school, true}, steps::Forage{school}});
  EXPECT_THAT(engine().on_host(decided), ElementsAre(0, 0, 1, 1, 0, 1));
  const Doubles targets = read(bests.trials);
  const auto in_sight = [](double of) { return AllOf(DoubleNear(of, 8), ::testing::Ne(of)); };
  EXPECT_THAT(targets, ElementsAre(in_sight(10), in_sight(17), 17, 17, in_sight(60), 60));

  engine().for_each({steps::OpenRound{bests, 1}, steps::Swim{school.fish, 0.5}});
  const Doubles reached = read(bests.trials);
  const Doubles places = read(school.fish.places);
  for (std::int64_t fish = 0; fish < 6; ++fish) {
    const double r = Uniforms{{seed, Purpose::search}, fish, 2, 1}.next();
    EXPECT_NEAR(reached[fish], std::lerp(places[fish], targets[fish], 0.5 * r), 1e-12);
  }
}

COVEY_ON_EVERY_DEVICE(SearchSteps);

}  // namespace
}  // namespace covey::testing
