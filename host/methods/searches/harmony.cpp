#include "host/methods/searches/searches.hpp"
#include "kernels/steps/harmony_steps.hpp"
#include "kernels/steps/selection_steps.hpp"

namespace covey {

void run_harmony(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  const Population& memory = search.population();
  const auto ranked = engine.allocate<std::int64_t>(memory.members.shape.sets);
  const steps::Improvise improvise{memory, method.memory_rate, method.pitch_rate,
                                   method.pitch_width};
  search.repeat("harmony search", [&] {
    engine.for_each(
        {steps::RankMembers{memory, ranked.data()}, steps::OpenRound{memory, 1}, improvise});
    keep_the_best(search, ranked);
  });
}

}  // namespace covey
