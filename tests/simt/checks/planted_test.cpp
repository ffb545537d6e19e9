// Built twice, with the fast kernels and with the traced ones.
#include "tests/simt/kernels/planted.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "tests/simt/control.hpp"
#include "tests/simt/model/trace.hpp"

namespace simt {
namespace {

const char* report_of(const PlantedBug& bug) {
  return trace::enabled ? bug.traced_report : bug.fast_report;
}

void run_and_report(const PlantedBug& bug) {
  if (bug.run(/*with_bug=*/true)) return;
  std::fputs(wrong_results, stderr);
  std::_Exit(EXIT_FAILURE);
}

class PlantedDeathTest : public testing::TestWithParam<PlantedBug> {};

TEST_P(PlantedDeathTest, PassesWithoutTheBugAndIsCaughtWithIt) {
  const PlantedBug& bug = GetParam();
  for (const Order order : {Order::forward, Order::reversed, Order::shuffled}) {
    for (const Delivery delivery : {Delivery::at_wait, Delivery::at_issue}) {
      const ScopedMachine machine{{.order = order, .delivery = delivery}};
      EXPECT_TRUE(bug.run(/*with_bug=*/false));
    }
  }
  const ScopedMachine machine{{}};
  if (report_of(bug) != nullptr) {
    EXPECT_EXIT(run_and_report(bug), testing::ExitedWithCode(EXIT_FAILURE), report_of(bug));
  }
}

INSTANTIATE_TEST_SUITE_P(Bugs, PlantedDeathTest,
                         testing::ValuesIn(planted_bugs().begin(), planted_bugs().end()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace simt
