#include <algorithm>
#include <cmath>

#include "host/methods/eigenpairs.hpp"
#include "host/methods/ensembles/cspa.hpp"
#include "host/methods/ensembles/linkage.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class Ensembles : public OnBackend {};
COVEY_ON_EVERY_DEVICE(Ensembles);

Labels blob_numbers() {
  Labels labels(500);
  for (std::int32_t row = 0; row < 500; ++row) labels[row] = row / 100;
  return labels;
}

TEST_P(Ensembles, MembersThatAgreeGiveTheirPartition) {
  const Matrix rows = column({0, 1, 2, 10, 11, 12});
  const Labels want{0, 1, 0, 2, 2, 1};
  const Matrix members =
      matrix_of(DType::float64, 6, 3, [&](std::int64_t row, std::int64_t member) {
        return row == 3 && member == 0 ? -1 : (want[row] + member) % 3 * 7;
      });
  for (const Consensus algorithm : {Consensus::cspa, Consensus::dsce}) {
    const Result result =
        fit(rows, Ensemble{.algorithm = algorithm, .k = 3, .members = members}, on_device());
    EXPECT_EQ(to_vector(result.labels), want);
    EXPECT_THAT(values_of(result.centers), ElementsAre(1, 6.5, 10.5));
    EXPECT_EQ(result.objective, 2 + 60.5 + 0.5);
  }
  const Result counted =
      fit(rows, Ensemble{.algorithm = Consensus::dsce, .members = members, .merge_threshold = 0.6},
          on_device());
  EXPECT_EQ(to_vector(counted.labels), want);
  EXPECT_THAT(counted.warnings, ElementsAre(HasSubstr("unreliable")));
}

TEST_P(Ensembles, MembersWithTooManyClustersGiveTheBlobs) {
  const std::int64_t members = GetParam() == "cuda" ? 8 : 20;
  for (const Consensus algorithm : {Consensus::cspa, Consensus::dsce}) {
    const Ensemble method{.algorithm = algorithm,
                          .k = 5,
                          .n_members = members,
                          .member_k_min = 5,
                          .member_k_max = members};
    EXPECT_EQ(to_vector(fit(five_blobs(), method, on_device()).labels), blob_numbers());
  }
}

TEST_P(Ensembles, NoMemberOfTheFrontDominatesAnother) {
  const Matrix rows = Sample{.n = 90, .d = 2, .seed = 5}.rows();
  const Ensemble method{.algorithm = Consensus::mdsce, .k = 3, .population = 4, .max_iter = 1};
  const Result result = fit(rows, method, on_device());
  ASSERT_GT(result.front.size(), 1);
  for (std::size_t i = 1; i < result.front.size(); ++i) {
    EXPECT_GT(result.front[i].objectives[0], result.front[i - 1].objectives[0]);
    EXPECT_LT(result.front[i].objectives[1], result.front[i - 1].objectives[1]);
  }
  EXPECT_EQ(result.sizes.size(), 3);
  expect_same_fit(result, fit(rows, method, {.compute = {.device = "cpu", .threads = 1}}));
}

TEST_P(Ensembles, AverageLinkageIsNeitherSingleNorComplete) {
  // Single linkage would give 5.5 to the left, and complete linkage 5.2 to the right.
  const Matrix rows[] = {column({0, 2, 5.5, 9.7}), column({0, 2, 5.2, 9.7})};
  Bench right{GetParam(), rows[0]};
  EXPECT_THAT(average_linkage(right.engine, 2), ElementsAre(0, 0, 2, 2));
  Bench left{GetParam(), rows[1]};
  EXPECT_THAT(average_linkage(left.engine, 2), ElementsAre(0, 0, 0, 3));
}

TEST(Ensemble, BreedingFindsTheBlobs) {
  const Result result = fit(five_blobs(), Ensemble{.algorithm = Consensus::mdsce, .k = 5});
  EXPECT_EQ(to_vector(result.labels), blob_numbers());
  EXPECT_EQ(std::ranges::count(result.front, true, &FrontMember::chosen), 1);
}

TEST(Ensemble, TheEigenvaluesAreThoseOfTheRowsOwnSimilarities) {
  constexpr std::int32_t n = 200;
  // With 40 clusters in each member, subspace iteration takes over.
  for (const auto& [clusters, tolerance] : {std::pair{4, 1e-12}, {40, 1e-6}}) {
    Members members;
    for (std::uint64_t member = 0; member < 16; ++member) {
      Labels labels(n);
      for (std::int32_t row = 0; row < n; ++row) {
        labels[row] =
            static_cast<std::int32_t>((row + seeded_below(member, row, 30)) * clusters / 200);
      }
      members.push_back(renumbered(labels));
    }
    const auto together = [&](std::int32_t a, std::int32_t b) {
      return static_cast<double>(std::ranges::count_if(
          members, [&](const Labelling& member) { return member.labels[a] == member.labels[b]; }));
    };
    Doubles degrees(n);
    for (std::int32_t i = 0; i < n * n; ++i) degrees[i / n] += together(i / n, i % n);
    std::vector<MatrixEntry> dense;
    for (std::int32_t a = 0; a < n; ++a) {
      for (std::int32_t b = a; b < n; ++b) {
        dense.push_back({a, b, together(a, b) / std::sqrt(degrees[a] * degrees[b])});
      }
    }
    EXPECT_THAT(embed(members, 4, {}, Threads{}).eigenvalues,
                Pointwise(DoubleNear(tolerance), leading_eigenpairs(dense, n, 4).values));
  }
}

TEST(Ensemble, MembersMustBeLabelsOfTheRows) {
  const Matrix rows = column(two_groups());
  const auto refusal = [&](const Matrix& members) {
    return error_of<DataError>([&] { fit(rows, Ensemble{.k = 2, .members = members}); });
  };
  EXPECT_THAT(refusal(column({0, 1})), HasSubstr("2 x 1, for 6 rows"));
  EXPECT_THAT(refusal(column({0, 0, 0.5, 1, 1, 1})), HasSubstr("member 0, row 2"));
}

}  // namespace
}  // namespace covey::testing
