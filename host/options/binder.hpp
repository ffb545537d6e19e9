#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "covey/matrix.hpp"
#include "host/options/config.hpp"

namespace covey {

/// An option as it was resolved. Its paths are as they would be typed in the working directory.
struct Setting {
  const Option* option = nullptr;
  Value value;
  Words choices;
};

/// Ties options to the fields of structs. A field takes the user's value if there is one, and
/// otherwise keeps its own. So binding to an empty config lists the options and their defaults.
class Binder {
 public:
  /// `start` holds the file of centres that an earlier binding named, once that has been read.
  /// `categorical` lists the features that hold categories, once the data has been.
  explicit Binder(const Config& config, std::optional<MatrixView> start = std::nullopt,
                  std::vector<std::int64_t> categorical = {})
      : config_(&config), start_(start), categorical_(std::move(categorical)) {}

  template <class T>
  void operator()(std::string_view name, T& field) {
    using Stored =
        std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, std::int64_t, T>;
    field = static_cast<T>(std::get<Stored>(resolve(name, static_cast<Stored>(field))));
  }

  template <class T>
  void operator()(std::string_view name, std::optional<T>& field) {
    const Value value = resolve(name, field ? Value{*field} : Value{});
    if (const T* set = std::get_if<T>(&value)) field = *set;
  }

  template <class T>
  using Choices = std::initializer_list<std::pair<std::string_view, std::type_identity_t<T>>>;

  template <class T>
  void operator()(std::string_view name, T& field, Choices<T> choices) {
    Words names;
    Value current;
    for (const auto& [word, meaning] : choices) {
      names.emplace_back(word);
      if (meaning == field) current = names.back();
    }
    if (const auto index = choose(name, current, names)) field = choices.begin()[*index].second;
  }

  /// Returns whether the user wrote the option's `word` in place of a number.
  bool number_or_word(std::string_view name, double& field) {
    const Value value = resolve(name, field);
    if (const double* number = std::get_if<double>(&value)) field = *number;
    return std::holds_alternative<std::string>(value);
  }

  /// Binds `init`, which is one of the seedings or a file of centres.
  template <class T>
  void init(T& seeding, std::optional<MatrixView>& centers, Choices<T> seedings) {
    (*this)("init", seeding, seedings);
    centers = start_;
  }

  /// Binds `members`, a list of files of labels, which `start` then holds.
  void members(std::optional<MatrixView>& labels) {
    (*this)("members", member_files_);
    labels = start_;
  }

  /// Binds a range such as 2..20. One number is its top, and a `most` of 0 is automatic.
  void range(std::string_view name, std::int64_t& least, std::int64_t& most);

  /// Returns the index of the user's choice, or else of `fallback`, if that is among the choices.
  std::optional<std::size_t> choose(std::string_view name, const Value& fallback,
                                    const Words& choices);

  const Config& config() const { return *config_; }
  const Words& member_files() const { return member_files_; }
  const std::vector<std::int64_t>& categorical() const { return categorical_; }
  const std::vector<Setting>& settings() const { return settings_; }
  /// Empty unless `init` named a file.
  const std::string& init_file() const { return init_file_; }

 private:
  Value resolve(std::string_view name, const Value& fallback, const Words& choices = {});

  const Config* config_;
  std::optional<MatrixView> start_;
  std::vector<std::int64_t> categorical_;
  std::vector<Setting> settings_;
  std::string init_file_;
  Words member_files_;
};

/// Whether `word`, as the value of `setting`, names a file.
bool is_file_name(const Setting& setting, const std::string& word);

}  // namespace covey
