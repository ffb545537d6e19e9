#include <gtest/gtest.h>

#include <cstdlib>
#include <set>
#include <string>

#include "covey/covey.hpp"
#include "host/options/config_json.hpp"
#include "host/options/plans.hpp"
#include "host/options/usage.hpp"
#include "host/options/value.hpp"

namespace covey {
namespace {

FitPlan plan_of(const std::string& json) {
  return plan_fit(parse_config(json, "c.json", "/home/ana"));
}

Value value_of(const FitPlan& plan, std::string_view name) {
  for (const Setting& setting : plan.resolved) {
    if (setting.option->name == name) return setting.value;
  }
  return {};
}

Value flag_value(std::string_view name, std::string_view text) {
  return parse_value(option_named(name), text, "flag");
}

TEST(OptionTable, NamesAreUniqueAndEachOptionIsTakenByACommand) {
  std::set<const Option*> taken;
  for (const Command command : {Command::run, Command::bench, Command::predict, Command::score,
                                Command::choose_k, Command::detect}) {
    std::set<std::string> flags;
    for (const Usage& usage : usage_of(command)) {
      taken.insert(usage.option);
      EXPECT_TRUE(flags.insert(usage.option->flag()).second) << usage.option->name;
    }
  }
  std::set<std::string> seen;
  for (const Option& option : option_table()) {
    EXPECT_TRUE(seen.insert(std::string{option.name}).second) << option.name;
    EXPECT_TRUE(seen.insert(option.pointer()).second) << option.name;
    EXPECT_TRUE(taken.contains(&option)) << option.name;
  }
}

TEST(OptionTable, EveryDefaultIsAValueThatUsersMayWrite) {
  for (const Method& method : methods()) {
    for (const Setting& setting : default_settings(Command::run, method)) {
      const std::string text = format_value(*setting.option, setting.value);
      if (text.empty()) continue;
      EXPECT_EQ(flag_value(setting.option->name, text), setting.value) << setting.option->name;
    }
  }
}

TEST(Plan, DefaultsAreThoseOfThePublicStructs) {
  const FitPlan plan = plan_of(R"({"data": {"path": "a.csv"}, "algorithm": {"k": 3}})");
  EXPECT_EQ(value_of(plan, "max_iter"), Value{KMeans{}.max_iter});
  EXPECT_EQ(value_of(plan, "tol"), Value{KMeans{}.tol});
  EXPECT_EQ(plan.settings.compute.device, Compute{}.device);
  EXPECT_EQ(plan.method->name, "kmeans");
}

TEST(Plan, PathsAreRelativeToTheConfigAndTakeVariables) {
  setenv("COVEY_TEST_FOLDER", "/sets", 1);
  const FitPlan plan = plan_of(R"({  // a comment
    "data": {"path": ["a.csv", "${COVEY_TEST_FOLDER}/b.csv", "$${c}.csv", "-"]},
    "algorithm": {"init": "start.csv"}, "output": {"out": "runs/x"}})");
  EXPECT_EQ(plan.read.paths, (Words{"/home/ana/a.csv", "/sets/b.csv", "/home/ana/${c}.csv", "-"}));
  EXPECT_EQ(plan.init_file, "/home/ana/start.csv");
  EXPECT_EQ(plan.output.folder, "/home/ana/runs/x");
}

TEST(Plan, FlagsWinAndTheirPathReplacesGeneratedData) {
  Config config = parse_config(
      R"({"data": {"generate": {"rows": 9}}, "algorithm": {"k": 3}, "seed": 4})", "c", "/home/ana");
  Config flags;
  flags.add_flag(option_named("k"), "5");
  flags.add_flag(option_named("path"), "mine.csv");
  flags.add_flag(option_named("ignore"), "a,b");
  flags.add_flag(option_named("ignore"), "c");
  config.override_with(flags);
  const FitPlan plan = plan_fit(config);
  EXPECT_FALSE(plan.blobs);
  EXPECT_EQ(plan.read.paths, Words{"mine.csv"});
  EXPECT_EQ(plan.read.ignore, (Words{"a", "b", "c"}));
  EXPECT_EQ(value_of(plan, "k"), Value{std::int64_t{5}});
  EXPECT_EQ(plan.settings.seed, 4U);
}

TEST(Plan, AResolvedConfigResolvesToItself) {
  for (const std::string data :
       {R"({"path": "$${x}.csv", "header": false, "ignore": ["a,b", 2]})",
        R"({"generate": {"centers": [[0, 1], [2, 3]], "sizes": [4, 5]}})"}) {
    const std::string once = resolved_config(
        plan_of(R"({"algorithm": {"k": 2, "tol": 0.1}, "data": )" + data + "}").resolved);
    EXPECT_EQ(resolved_config(plan_fit(parse_config(once, "c", "/elsewhere")).resolved), once);
  }
}

TEST(Value, FlagsTakeUnitsExponentsAndLists) {
  EXPECT_EQ(flag_value("memory_limit", "512MB"), Value{std::int64_t{512} << 20});
  EXPECT_EQ(flag_value("memory_limit", "1.5 g"), Value{std::int64_t{3} << 29});
  EXPECT_EQ(flag_value("rows", "1e7"), Value{std::int64_t{10'000'000}});
  EXPECT_EQ(flag_value("centers", "0,-1;2,3"), (Value{Points{{0, -1}, {2, 3}}}));
  EXPECT_EQ(flag_value("centers", "[[0, -1], [2, 3]]"), (Value{Points{{0, -1}, {2, 3}}}));
  for (const char* text : {"", "3x", "2.5", "0", "nan", "99999999999999999999"}) {
    EXPECT_THROW(flag_value("k", text), ConfigError) << text;
  }
  EXPECT_THROW(flag_value("tol", "inf"), ConfigError);
  EXPECT_THROW(flag_value("memory_limit", "1e30GB"), ConfigError);
}

TEST(BadConfig, NamesPlaceCauseAndRemedy) {
  const auto algorithm = [](const std::string& keys) {
    return R"({"data": {"path": "a.csv"}, "algorithm": {)" + keys + "}}";
  };
  const std::vector<std::pair<std::string, Words>> cases{
      {algorithm(R"("k": 2, "max_itr": 1)"), {"c.json, /algorithm/max_itr", "mean max_iter?"}},
      {algorithm(R"("k": 2, "name": "kmean")"), {"/algorithm/name", "mean kmeans?"}},
      {algorithm(R"("k": 2, "init": "forgi")"), {"/algorithm/init", "mean forgy?"}},
      {algorithm(R"("k": "3")"), {"/algorithm/k", "a whole number from 1"}},
      {algorithm(R"("k": 2, "tol": -1)"), {"/algorithm/tol", "cannot be -1", "at least 0"}},
      {algorithm(R"("k": 2, "k": 3)"), {"/algorithm/k", "twice"}},
      {algorithm(R"("k": 2, "seed": 3)"), {"move it to", "/seed"}},
      {algorithm(""), {"k is not set", "-k"}},
      {R"({"algorithm": {"k": 2}})", {"no data"}},
      {R"({"compute": {"device": "gpu"}})", {"/compute/device", "mean cuda?"}},
      {R"({"output": {"top": 2}})", {"/output/top", "does not take top"}},
      {R"({"data": {"path": "${COVEY_UNSET}/a"}})", {"/data/path", "COVEY_UNSET"}},
      {R"({"data": {"generate": {"k": 3, "sizes": [1, 2]}}})", {"/data/generate/sizes"}},
      {R"({"data": {"generate": {"k": 3, "rows": 2}}})", {"too few"}},
      {R"({"version": 2, "later": 1})", {"/version", "upgrade"}},
      {R"({"data": 1})", {"/data", "expected an object"}},
      {"{\n\"seed\": 1,,\n}", {"c.json", "line 2"}},
      {std::string(1'000'000, '['), {"deeper than 32 levels"}},
      {std::string(17 << 20, ' '), {"at most 16 MB"}},
  };
  for (const auto& [json, phrases] : cases) {
    std::string message;
    try {
      plan_of(json);
    } catch (const ConfigError& error) {
      message = error.what();
    }
    for (const std::string& phrase : phrases) {
      EXPECT_NE(message.find(phrase), std::string::npos) << phrase << " is not in: " << message;
    }
  }
}

}  // namespace
}  // namespace covey
