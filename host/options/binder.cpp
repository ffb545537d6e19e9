#include "host/options/binder.hpp"

#include <algorithm>
#include <charconv>
#include <system_error>

#include "covey/error.hpp"
#include "host/options/words.hpp"

namespace covey {

bool is_file_name(const Setting& setting, const std::string& word) {
  return holds_paths(setting.option->type) && word != "-" &&
         std::ranges::find(setting.choices, word) == setting.choices.end();
}

Value Binder::resolve(std::string_view name, const Value& fallback, const Words& choices) {
  const Given* const given = config_->find(name);
  Setting& setting = settings_.emplace_back(
      Setting{&option_named(name), given != nullptr ? given->value : fallback, choices});
  if (given == nullptr) return setting.value;

  const auto locate = [&](std::string& word) {
    if (is_file_name(setting, word)) word = given->folder / word;
  };
  if (auto* word = std::get_if<std::string>(&setting.value)) locate(*word);
  if (auto* words = std::get_if<Words>(&setting.value)) std::ranges::for_each(*words, locate);
  return setting.value;
}

void Binder::range(std::string_view name, std::int64_t& least, std::int64_t& most) {
  const auto text = std::get<std::string>(resolve(name, std::string{"auto"}));
  if (text == "auto") return;
  const auto read = [](std::string_view digits, std::int64_t& number) {
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), number);
    return stop == digits.end() && error == std::errc{} && number >= 1;
  };
  const std::size_t dots = text.find("..");
  const std::string_view all = text;
  if (dots == std::string::npos
          ? read(all, most)
          : read(all.substr(0, dots), least) && read(all.substr(dots + 2), most)) {
    if (least <= most) return;
  }
  throw ConfigError{{.place = config_->find(name)->place,
                     .cause = in_quotes(text) + " is not a range of cluster counts",
                     .remedy = "give its two ends, the lower first, such as 2..20"}};
}

std::optional<std::size_t> Binder::choose(std::string_view name, const Value& fallback,
                                          const Words& choices) {
  const Value value = resolve(name, fallback, choices);
  const auto* const word = std::get_if<std::string>(&value);
  if (word == nullptr) return std::nullopt;
  const auto found = std::ranges::find(choices, *word);
  if (found != choices.end()) return found - choices.begin();

  const Given& given = config_->entries().at(name);
  const auto& written = std::get<std::string>(given.value);
  const bool takes_file = option_named(name).type == Type::choice_or_path;
  std::error_code unreachable;
  if (takes_file && (written.find_first_of("./") != std::string::npos ||
                     std::filesystem::exists(*word, unreachable))) {
    init_file_ = *word;
    return std::nullopt;
  }
  throw ConfigError{{
      .place = given.place,
      .cause = std::string{name} + " cannot be " + in_quotes(written),
      .remedy = suggest(written, choices) + (takes_file ? ", or the path of a file" : ""),
  }};
}

}  // namespace covey
