#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

#include "covey/error.hpp"
#include "host/output/cells.hpp"
#include "host/output/model_file.hpp"
#include "host/output/row_files.hpp"
#include "host/output/staging.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

TEST(Cells, NumbersReadBackToTheSameBits) {
  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 100'000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isfinite(value)) continue;
    std::string text;
    append_number(text, value);
    ASSERT_EQ(std::strtod(text.c_str(), nullptr), value) << text;
  }
}

TEST(Cells, TextStaysTextAndNegativeNumbersStayNumbers) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"007", "007"},          {"-5", "-5"},         {"-1.5e-3", "-1.5e-3"},
      {"=1+1", "'=1+1"},       {"-2+3", "'-2+3"},    {"+A1", "'+A1"},
      {"@SUM(1)", "'@SUM(1)"}, {" =1", "\"' =1\""},  {"\t=1", "\"'\t=1\""},
      {"a;=1", "\"a;=1\""},    {"a\nb", "\"a\nb\""}, {R"(a",=1)", R"("a"",=1")"},
  };
  for (const auto& [text, cell] : cases) {
    std::string csv;
    append_text(csv, text);
    EXPECT_EQ(csv, cell);
  }
}

TEST(RowFiles, RowsOfTheMatrixMapBackPastThoseLeftOut) {
  const Dataset data{.rows_read = 8, .left_out = {0, 3, 4, 7}};
  const std::vector<std::int64_t> rows{1, 2, 5, 6, 8};
  for (std::size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(row_as_read(data, i), rows[i]);
}

SavedModel small_model() {
  const Matrix centers{DType::float32, 2, 3};
  for (int i = 0; i < 6; ++i) centers.set(i / 3, i % 3, 0.1 * i);
  return {.model = {"kmeans", Metric::cosine, {Scale::robust, {1, 2, 3}, {4, 5, 6}}, centers},
          .schema = {.columns = {{"age", 0.5}, {"town", {}, {"a", "b"}}}, .id_column = "id"},
          .dtype = DType::float32};
}

TEST(ModelFile, ReadsBackWhatWasSaved) {
  const SavedModel saved = small_model();
  const SavedModel read = decode_model(encode_model(saved), "m");
  EXPECT_EQ(read.schema, saved.schema);
  EXPECT_EQ(read.dtype, saved.dtype);
  EXPECT_EQ(read.model.metric, Metric::cosine);
  EXPECT_EQ(read.model.scaling.kind, Scale::robust);
  EXPECT_EQ(read.model.scaling.shift, saved.model.scaling.shift);
  EXPECT_EQ(read.model.scaling.factor, saved.model.scaling.factor);
  EXPECT_EQ(read.model.centers(1, 2), saved.model.centers(1, 2));
}

TEST(ModelFile, AnyCutOrChangedByteIsRefused) {
  const std::string bytes = encode_model(small_model());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_THROW(decode_model(bytes.substr(0, at), "m"), DataError) << at;
    std::string changed = bytes;
    changed[at] ^= 0x41;
    EXPECT_THROW(decode_model(changed, "m"), DataError) << at;
  }
}

class Files : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "covey-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    root = name;
  }
  void TearDown() override { fs::remove_all(root); }

  fs::path root;
};

TEST_F(Files, WithoutACommitNothingIsLeft) {
  {
    Staging staging{root / "new" / "deeper"};
    staging.add("a", "text");
    EXPECT_FALSE(fs::exists(staging.folder() / "a"));
  }
  EXPECT_TRUE(fs::is_empty(root));
}

TEST_F(Files, TwoRunsCannotShareAFolder) {
  Staging first{root};
  first.add("a", "text");
  EXPECT_THROW(Staging{root}, ConfigError);
  first.commit();
  EXPECT_EQ(fs::file_size(root / "a"), 4U);
}

TEST_F(Files, RowsAreWrittenInOrderOnManyThreads) {
  const auto format = [](std::int64_t begin, std::int64_t end, std::string& bytes) {
    for (std::int64_t row = begin; row < end; ++row) append_bytes(bytes, row);
  };
  constexpr std::int64_t rows = 100'003;
  const Threads threads;
  Staging staging{root};
  staging.add("rows", [&](OutputFile& file) {
    RowWriter{threads}.write(file, {.end = rows, .total = rows, .cells = 100}, format);
  });
  staging.commit();
  std::string want;
  format(0, rows, want);
  std::ifstream written{root / "rows", std::ios::binary};
  EXPECT_TRUE(std::string(std::istreambuf_iterator<char>{written}, {}) == want);
}

}  // namespace
}  // namespace covey
