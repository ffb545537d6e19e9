// Where the processor has AMX, the other tests run it, and these are skipped.
#ifdef __x86_64__
#include "kernels/cpu/amx.hpp"

#include "kernels/cpu/cpu_backend.hpp"
#include "tests/kernels/cpu/amx_model.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using cpu::TileState;

class ModelledAmx : public ::testing::Test {
  void SetUp() override {
    if (cpu_instruction_sets().front() != "AVX3_DL" || __builtin_cpu_supports("amx-tile")) {
      GTEST_SKIP() << "the model needs AVX-512 VNNI without AMX";
    }
  }
  void TearDown() override { cpu::tile_state() = before_; }

  TileState before_ = cpu::tile_state();
};

void expect_exact_fit(DType dtype, std::int64_t d, std::int64_t k) {
  const Matrix rows = Sample{Kind::blobs, dtype, 701, d, 1}.rows();
  const KMeans method{.k = k, .init = Seeding::forgy, .n_init = 1, .max_iter = 4, .tol = 0};
  expect_same_fit(fit(rows, method, {.compute = {.device = "cpu"}}),
                  fit(rows, method, {.compute = {.device = "reference"}}));
}

TEST_F(ModelledAmx, FitsKeepTheBitsOfTheReference) {
  const AmxModel model;
  ASSERT_EQ(cpu::tile_state() = cpu::check_tiles(), TileState::passed);
  const std::int64_t in_check = AmxModel::products();
  expect_exact_fit(DType::float32, 67, 200);
  expect_exact_fit(DType::float64, 128, 97);
  expect_exact_fit(DType::float32, 33, 390);
  EXPECT_GT(AmxModel::products(), in_check + 1000);
}

TEST_F(ModelledAmx, AFaultyUnitFailsItsCheckAndIsNotUsed) {
  const AmxModel model{/*faulty=*/true};
  ASSERT_EQ(cpu::tile_state() = cpu::check_tiles(), TileState::failed);
  const std::int64_t in_check = AmxModel::products();
  expect_exact_fit(DType::float32, 67, 200);
  EXPECT_EQ(AmxModel::products(), in_check);
}

}  // namespace
}  // namespace covey::testing
#endif
