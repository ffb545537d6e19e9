// The back end on emulated cards of other kinds, and on one that is broken.
#include <algorithm>

#include "host/engine/device_choice.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "tests/kernels/cuda/trials.hpp"
#include "tests/simt/control.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

void expect_exact_tensor_screen(const simt::Machine& card, std::size_t first, std::size_t step) {
  const simt::ScopedMachine machine{card};
  const std::vector<Case> all = tensor_cases();
  for (std::size_t i = first; i < all.size(); i += step) {
    expect_same_as_reference(all[i], cuda::Screen::tensor);
  }
  for (const std::int64_t d : {16, 300}) expect_exact_beside_boundaries(d, 0, cuda::Screen::tensor);
  expect_exact_as_a_boundary_sweeps(0);
  EXPECT_GT(simt::counters().mma_instructions, 0);
}

TEST(Cards, LabelsAreExactOnAnH100) {
  expect_exact_tensor_screen({.compute_capability = 90,
                              .multiprocessors = 132,
                              .shared_bytes = 227 * 1024,
                              .order = simt::Order::forward,
                              .arithmetic = simt::Arithmetic::h100,
                              .delivery = simt::Delivery::at_issue},
                             1, 2);
}

TEST(Cards, WgmmaIsExactUnderTheWorstArithmeticInEitherTile) {
  for (const int multiprocessors : {1, 132}) {
    const simt::ScopedMachine machine{{.compute_capability = 90,
                                       .multiprocessors = multiprocessors,
                                       .arithmetic = simt::Arithmetic::hostile}};
    std::uint64_t seed = multiprocessors;
    for (const Shape shape : {Shape{2, 65, 100}, Shape{1, 257, 129}, Shape{1, 130, 290}}) {
      const Sample sample{static_cast<Kind>(++seed % kinds), DType::float32, 270, shape.d, seed};
      simt::reset_counters();
      expect_same_as_reference({sample, shape, false}, cuda::Screen::tensor);
      EXPECT_GT(simt::counters().wgmma_instructions, 0);
    }
  }
}

TEST(Cards, LabelsAreExactUnderTheWorstArithmeticThatTheBoundAllows) {
  expect_exact_tensor_screen({.multiprocessors = 1,
                              .order = simt::Order::reversed,
                              .arithmetic = simt::Arithmetic::hostile},
                             0, 1);
}

TEST(Cards, EitherTileScreensEachRowOnce) {
  const Matrix rows =
      matrix_of(DType::float32, 16 * 42, 16, [](auto row, auto f) { return row % 16 == f; });
  MatrixView starts = rows;
  starts.rows = 16;
  const KMeans method{.k = 16, .centers = starts, .max_iter = 0};
  for (const int multiprocessors : {1, 5, 6, 132}) {
    const simt::ScopedMachine machine{{.multiprocessors = multiprocessors}};
    expect_same_fit(fit_by(cuda::Screen::tensor, rows, method), fit(rows, method));
    // Four instructions multiply 32 rows by 16 centres.
    EXPECT_EQ(simt::counters().mma_instructions, rows.rows() / 32 * 4) << multiprocessors;
  }
}

TEST(Cards, ACardWithoutTheInstructionsTakesThePlainKernels) {
  const simt::ScopedMachine machine{{.compute_capability = 75, .shared_bytes = 64 * 1024}};
  for (const PathCheck& check : check_gpu(0)) EXPECT_TRUE(check.passed) << check.path;
  expect_same_as_reference(tensor_cases()[3], cuda::Screen::tensor);
  EXPECT_EQ(simt::counters().mma_instructions, 0);
}

TEST(Cards, AutoTakesOneOnlyIfItsPropertiesPromiseMoreThanTheCpu) {
  const auto choice_with = [](const simt::Machine& card, double products) {
    const simt::ScopedMachine machine{card};
    const JobSize doubles{.row_bytes = 8e7, .products = products, .rows = 1'000'000, .dims = 10};
    return choose_backend({.device = "auto", .threads = 1}, doubles)->name();
  };
  EXPECT_DOUBLE_EQ(card_properties(0).bytes_a_second, 1555.2e9);
  EXPECT_EQ(choice_with({.multiprocessors = 108}, 1e13), "cuda");
  EXPECT_EQ(choice_with({.multiprocessors = 108}, 1e8), "cpu");
  EXPECT_EQ(choice_with({.multiprocessors = 108, .memory_bytes = 1 << 27}, 1e13), "cpu");
  EXPECT_EQ(choice_with({.compute_capability = 86, .multiprocessors = 1}, 1e13), "cpu");
}

TEST(Cards, OneThatIsTooOldIsRefusedByName) {
  const simt::ScopedMachine machine{{.compute_capability = 70}};
  EXPECT_THAT(error_of<ResourceError>([] {
                fit(column(two_groups()), KMeans{.k = 2}, {.compute = {.device = "cuda"}});
              }),
              AllOf(HasSubstr("compute capability 7.0"), HasSubstr("--device cpu")));
}

TEST(SelfCheck, FaultyTensorCoresFailTheirPathsAndNoOthers) {
  const simt::ScopedMachine machine{{.arithmetic = simt::Arithmetic::faulty}};
  const std::vector<PathCheck> checks = check_gpu(0);
  EXPECT_GE(std::ranges::count(checks, false, &PathCheck::passed), 6);
  for (const PathCheck& check : checks) {
    EXPECT_NE(check.passed, check.path.starts_with("tensor cores")) << check.path;
  }
}

TEST(SelfCheck, FaultyWgmmaFailsItsPathsAndNoOthers) {
  const simt::ScopedMachine machine{{.compute_capability = 90, .faulty_wgmma = true}};
  const std::vector<PathCheck> checks = check_gpu(0);
  EXPECT_EQ(std::ranges::count(checks, false, &PathCheck::passed), 3);
  for (const PathCheck& check : checks) {
    EXPECT_NE(check.passed, check.path.starts_with("wgmma")) << check.path;
  }
}

TEST(SelfCheck, FaultyWgmmaGivesWayToMma) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 400, 70, 1}.rows();
  const KMeans method{.k = 40, .init = Seeding::forgy, .n_init = 1, .max_iter = 1};
  const Result want = fit(rows, method, {.compute = {.device = "reference"}});
  for (const bool faulty : {true, false}) {
    const simt::ScopedMachine machine{
        {.devices = 8, .compute_capability = 90, .multiprocessors = 1, .faulty_wgmma = faulty}};
    const Settings settings{.compute = {.device = faulty ? "cuda:6" : "cuda:5"}};
    expect_same_fit(fit(rows, method, settings), want);
    simt::reset_counters();
    EXPECT_THAT(fit(rows, method, settings).warnings,
                ::testing::Conditional(faulty, ElementsAre(HasSubstr("wgmma")), ElementsAre()));
    EXPECT_GT(simt::counters().mma_instructions, 0);
    EXPECT_EQ(simt::counters().wgmma_instructions == 0, faulty);
  }
}

// A process keeps each card's verdict, so the faulty one has a number that no other test uses.
TEST(SelfCheck, AFailureFallsBackAndWarns) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 1800, 30, 1}.rows();
  const KMeans method{.k = 40, .init = Seeding::forgy, .n_init = 1, .max_iter = 2};
  const Result want = fit(rows, method, {.compute = {.device = "reference"}});
  const auto fit_on = [&](const char* device, simt::Arithmetic arithmetic) {
    const simt::ScopedMachine machine{{.devices = 8, .arithmetic = arithmetic}};
    const Result got = fit(rows, method, {.compute = {.device = device}});
    expect_same_fit(got, want);
    return std::pair{got.warnings, simt::counters().mma_instructions};
  };
  EXPECT_THAT(fit_on("cuda:7", simt::Arithmetic::faulty).first,
              ElementsAre(AllOf(HasSubstr("tensor cores failed"), HasSubstr("devices --check"))));
  EXPECT_EQ(fit_on("cuda:7", simt::Arithmetic::faulty).second, 0);
  EXPECT_THAT(fit_on("cuda:0", simt::Arithmetic::a100).first, ElementsAre());
  EXPECT_GT(fit_on("cuda:0", simt::Arithmetic::a100).second, 0);
}

}  // namespace
}  // namespace covey::testing
