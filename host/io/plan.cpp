#include "host/io/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "host/io/limits.hpp"
#include "host/io/names.hpp"

namespace covey {
namespace {

constexpr std::int64_t any_levels = std::numeric_limits<std::int32_t>::max();

bool is_numeric(ColumnType type) {
  return type == ColumnType::number || type == ColumnType::boolean || type == ColumnType::mixed;
}

class Planner {
 public:
  Planner(const TableInfo& table, std::int64_t rows, const std::vector<ColumnProfile>& profiles,
          const ReadOptions& options)
      : table_(table),
        profiles_(profiles),
        options_(options),
        index_(table),
        // A column in which most cells differ holds names or prose.
        guessed_levels_(std::clamp<std::int64_t>(rows / 2, 20, max_guessed_levels)),
        settled_(profiles.size()) {
    plan_.dtype = options.dtype.value_or(table.dtype);
    for (std::int64_t i = 0; i < width(); ++i) {
      plan_.columns.push_back({.type = profiles[i].type(table.columns[i].declared)});
    }
  }

  ReadPlan plan(const Schema* schema) && {
    for (std::int64_t i = 0; i < width() && schema == nullptr; ++i) {
      // Beside "yes" alone, "none" or "-" is the other answer, not a gap.
      const bool has_no_false = profiles_[i].falses == 0 && profiles_[i].missing_numbers > 0;
      ColumnType& type = plan_.columns[i].type;
      if (type == ColumnType::boolean && has_no_false) type = ColumnType::text;
    }
    plan_.kept = index_.select(options_.keep_columns, "--keep-columns");
    for (const std::int64_t column : plan_.kept) plan_.columns[column].keep_text = true;
    give(Role::id, options_.id_column, "--id-column");
    give(Role::truth, options_.truth_column, "--truth-column");
    give(Role::weight, options_.weight_column, "--weight-column");
    if (schema != nullptr) {
      follow(*schema);
    } else {
      follow_options();
    }
    if (const auto id = plan_.find(Role::id)) plan_.columns[*id].keep_text = true;
    if (const auto truth = plan_.find(Role::truth)) plan_.columns[*truth].most_levels = any_levels;
    choose_formats();
    return std::move(plan_);
  }

 private:
  std::int64_t width() const { return std::ssize(table_.columns); }
  const std::string& name(std::int64_t column) const { return table_.columns[column].name; }

  void settle(std::int64_t column, Role role) {
    plan_.columns[column].role = role;
    settled_[column] = true;
  }

  void refuse(std::string cause, std::string remedy) {
    if (!plan_.refusal) plan_.refusal = {table_.name, std::move(cause), std::move(remedy)};
  }

  void settle_as_told(std::int64_t column, Role role, std::string_view option) {
    if (settled_[column]) {
      throw ConfigError{{.place = std::string{option},
                         .cause = fmt::format("the column {} has two roles", shown(name(column))),
                         .remedy = "name it only once"}};
    }
    settle(column, role);
  }

  void give(Role role, const std::string& given, std::string_view option) {
    if (given.empty() || given == "none") return;
    const std::vector<std::int64_t> columns = index_.select({given}, option);
    if (columns.size() > 1) {
      throw ConfigError{{.place = std::string{option},
                         .cause = fmt::format("{} is a range of columns", shown(given)),
                         .remedy = "give one column"}};
    }
    settle_as_told(columns[0], role, option);
  }

  // Of the unsettled columns that `suits`, the first takes the role if it is free. None of them
  // becomes a feature.
  template <class Suits>
  void guess(Role role, Suits suits) {
    bool is_free = !plan_.find(role);
    for (std::int64_t i = 0; i < width(); ++i) {
      if (settled_[i] || !suits(i)) continue;
      settle(i, is_free ? role : Role::left_out);
      if (!is_free) second_choices_.push_back(name(i));
      is_free = false;
    }
  }

  void guess_roles() {
    const auto declared = [&](Declared what) {
      return [this, what](std::int64_t i) { return table_.columns[i].declared == what; };
    };
    guess(Role::weight, declared(Declared::weight));
    second_choices_.clear();
    if (options_.id_column != "none") {
      guess(Role::id, [&](std::int64_t i) {
        const bool suits = is_id_name(name(i)) && profiles_[i].distinct &&
                           table_.columns[i].declared != Declared::row_names;
        if (suits) plan_.columns[i].keep_text = true;  // to see whether it stays distinct
        return suits;
      });
      guess(Role::id, declared(Declared::row_names));
    }
    if (options_.truth_column != "none") {
      guess(Role::truth, [&](std::int64_t i) { return is_truth_name(name(i)); });
    }
    if (!second_choices_.empty()) {
      plan_.notes.push_back("left out, as further ids or truths: " + shown(second_choices_));
    }
  }

  void add_feature(std::int64_t column, Role role) {
    settle(column, role);
    plan_.features.push_back(column);
  }

  void follow_options() {
    for (const std::int64_t column : index_.select(options_.categorical, "--categorical")) {
      plan_.columns[column].type = ColumnType::text;
      plan_.columns[column].most_levels = any_levels;
    }
    for (const std::int64_t column : index_.select(options_.ignore, "--ignore")) {
      if (!settled_[column]) settle(column, Role::ignored);
    }
    for (const std::int64_t column : index_.select(options_.columns, "--columns")) {
      if (plan_.columns[column].role != Role::ignored) add_chosen(column);
    }
    guess_roles();
    for (std::int64_t i = 0; i < width(); ++i) {
      if (!settled_[i]) add_unchosen(i);
      if (plan_.columns[i].role == Role::ignored) plan_.columns[i].most_levels = 0;
    }
  }

  bool is_category(std::int64_t column) const {
    if (options_.categories == Categories::none) return false;
    if (table_.columns[column].declared == Declared::text) return true;
    const ColumnType type = plan_.columns[column].type;
    return type == ColumnType::text || type == ColumnType::boolean ||
           (options_.categories == Categories::all && is_numeric(type));
  }

  void add_chosen(std::int64_t column) {
    ColumnPlan& chosen = plan_.columns[column];
    const bool is_text = chosen.type == ColumnType::text || chosen.type == ColumnType::date;
    Role role = is_text && options_.one_hot ? Role::one_hot : Role::feature;
    if (options_.categories != Categories::none && (is_text || is_category(column)))
      role = Role::category;
    settle_as_told(column, role, "--columns");
    plan_.features.push_back(column);
    if (has_levels(role)) {
      chosen.most_levels = any_levels;
    } else if (!is_numeric(chosen.type)) {
      refuse(fmt::format("the column {} {}", shown(name(column)),
                         is_text ? "holds text, not numbers" : "is empty"),
             is_text ? "take it out of --columns, or code it with --one-hot"
                     : "take it out of --columns");
    }
  }

  void add_unchosen(std::int64_t column) {
    ColumnPlan& other = plan_.columns[column];
    if (!options_.columns.empty()) {
      settle(column, Role::ignored);
    } else if (is_category(column)) {
      other.most_levels = any_levels;
      add_feature(column, Role::category);
      const std::int64_t strays = profiles_[column].words + profiles_[column].booleans;
      if (other.type == ColumnType::mixed && 20 * strays <= profiles_[column].numbers()) {
        plan_.warnings.push_back(
            fmt::format("{} holds {} among numbers, and each is a category too",
                        shown(name(column)), counted(strays, "word")));
      }
    } else if (is_numeric(other.type)) {
      add_feature(column, Role::feature);
      if (options_.id_column != "none" && is_id_name(name(column))) {
        plan_.warnings.push_back(fmt::format(
            "{0} repeats values, so it is a feature and not the id; if that is wrong, give "
            "--id-column {1} or --ignore {1}",
            shown(name(column)), shell_word(name(column))));
      }
    } else if (other.type == ColumnType::text) {
      const ColumnProfile& profile = profiles_[column];
      if (other.most_levels == 0 && table_.columns[column].declared != Declared::text &&
          2 * profile.numbers() >= profile.words + profile.booleans) {
        plan_.warnings.push_back(
            fmt::format("{} is taken for text, though it holds {} among {}", shown(name(column)),
                        counted(profile.numbers(), "number"), counted(profile.cells, "cell")));
      }
      other.most_levels = std::max(other.most_levels, guessed_levels_);
      if (options_.one_hot) add_feature(column, Role::one_hot);
    }
  }

  void follow(const Schema& schema) {
    std::vector<std::int64_t> columns = match_by_name(schema);
    const bool by_position = columns.empty() && !plan_.refusal && !schema.columns.empty();
    for (const std::int64_t column : columns) settle_as_told(column, Role::feature, "the model");
    if (options_.id_column.empty() && !schema.id_column.empty() && table_.named == schema.named) {
      const std::optional<std::int64_t> id = index_.find(schema.id_column);
      if (id && !settled_[*id] && (table_.named || !by_position)) settle(*id, Role::id);
    }
    guess_roles();
    if (by_position) columns = match_by_position(schema);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const SchemaColumn& wanted = schema.columns[i];
      if (wanted.levels.empty()) {
        add_feature(columns[i], Role::feature);
        continue;
      }
      add_feature(columns[i], wanted.indexed ? Role::category : Role::one_hot);
      plan_.columns[columns[i]].most_levels = any_levels;
      plan_.columns[columns[i]].spells_missing = wanted.indexed;
    }
  }

  // Empty where names cannot tell.
  std::vector<std::int64_t> match_by_name(const Schema& schema) {
    if (!table_.named && (schema.named || schema.width != width())) return {};
    std::vector<std::int64_t> columns;
    std::unordered_set<std::int64_t> taken;
    std::vector<std::string> absent;
    for (const SchemaColumn& wanted : schema.columns) {
      const std::optional<std::int64_t> column = index_.find(wanted.name);
      if (column && taken.insert(*column).second) {
        columns.push_back(*column);
      } else {
        absent.push_back(wanted.name);
      }
    }
    if (absent.empty()) return columns;
    if (schema.named || !columns.empty() || index_.find("cluster")) {
      refuse(fmt::format("it lacks {} that the model needs: {}",
                         counted(std::ssize(absent), "column"), shown(absent)),
             fmt::format("add or rename what is missing; the name nearest to {} is {}",
                         shown(absent[0]), shown(index_.nearest(absent[0]))));
    }
    return {};
  }

  std::vector<std::int64_t> match_by_position(const Schema& schema) {
    std::vector<std::int64_t> columns;
    for (std::int64_t i = 0; i < width(); ++i) {
      if (!settled_[i]) columns.push_back(i);
    }
    const bool takes_text = !schema.categorical().empty();
    if (columns.size() != schema.columns.size() && !takes_text) {
      std::erase_if(columns, [&](std::int64_t i) {
        return plan_.columns[i].type == ColumnType::text ||
               plan_.columns[i].type == ColumnType::date;
      });
    }
    if (columns.size() != schema.columns.size()) {
      refuse(fmt::format("it has {}, but the model needs {}, and there are no names to match",
                         counted(std::ssize(columns), takes_text ? "column" : "numeric column"),
                         schema.columns.size()),
             "give exactly the model's columns in their order, or a header with their names");
      return {};
    }
    if (schema.named || table_.named) {
      plan_.notes.emplace_back("there are no names to match, so columns are taken in their order");
    }
    return columns;
  }

  // A column's own numbers show its decimal mark, or else those of the other columns do.
  void choose_formats() {
    ColumnProfile::ByMark proofs{};
    for (std::int64_t i = 0; i < width(); ++i) {
      if (!is_numeric(plan_.columns[i].type)) continue;
      for (const int mark : {0, 1}) proofs[mark] += profiles_[i].proofs[mark];
    }
    const char given = table_.delimiter == 0 ? '.' : options_.decimal.c_str()[0];
    plan_.point = given != 0 ? given : commoner_mark(proofs);
    for (std::int64_t i = 0; i < width(); ++i) {
      ColumnPlan& column = plan_.columns[i];
      if (column.role != Role::feature && column.role != Role::weight) continue;
      const ColumnProfile& profile = profiles_[i];
      column.format = {.point = given != 0 ? given : decimal_mark(i, proofs),
                       .unit = 2 * profile.with_unit > profile.numbers() ? profile.unit : "",
                       .booleans = column.type == ColumnType::boolean};
    }
  }

  static char commoner_mark(const ColumnProfile::ByMark& proofs) {
    return proofs[1] > proofs[0] ? ',' : '.';
  }

  char decimal_mark(std::int64_t column, const ColumnProfile::ByMark& all_proofs) {
    const ColumnProfile& profile = profiles_[column];
    if (profile.proofs[0] + profile.proofs[1] > 0) return commoner_mark(profile.proofs);
    const bool others_agree = (all_proofs[0] == 0) != (all_proofs[1] == 0);
    if (others_agree || profile.doubts[0] + profile.doubts[1] == 0) return plan_.point;
    if (all_proofs[0] > 0 || table_.delimiter == ';') return 0;
    if (profile.doubts[1] == 0) return '.';
    // Where commas part the cells, decimals follow a point.
    if (table_.delimiter != ',' || profile.doubts[0] > 0) return 0;
    plan_.warnings.push_back(fmt::format(
        "the commas in {} are taken to separate thousands; --decimal , reads them as decimal marks",
        shown(name(column))));
    return '.';
  }

  const TableInfo& table_;
  const std::vector<ColumnProfile>& profiles_;
  const ReadOptions& options_;
  ColumnIndex index_;
  std::int64_t guessed_levels_;
  std::vector<bool> settled_;
  std::vector<std::string> second_choices_;
  ReadPlan plan_;
};

}  // namespace

std::optional<std::int64_t> ReadPlan::find(Role role) const {
  const auto found = std::find_if(columns.begin(), columns.end(),
                                  [&](const ColumnPlan& column) { return column.role == role; });
  return found == columns.end() ? std::nullopt : std::optional{found - columns.begin()};
}

ReadPlan plan_columns(const TableInfo& table, std::int64_t rows,
                      const std::vector<ColumnProfile>& profiles, const ReadOptions& options,
                      const Schema* schema) {
  return Planner{table, rows, profiles, options}.plan(schema);
}

}  // namespace covey
