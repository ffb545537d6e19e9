#include "host/options/config.hpp"

#include <algorithm>
#include <utility>

#include "host/options/value.hpp"

namespace covey {
namespace {

bool is_in(const Config::Entries::value_type& entry, Block block) {
  return option_named(entry.first).block == block;
}

template <class List>
void prepend_earlier(Value& value, const Value& earlier) {
  if (auto* list = std::get_if<List>(&value)) {
    list->insert(list->begin(), std::get<List>(earlier).begin(), std::get<List>(earlier).end());
  }
}

}  // namespace

const Given* Config::find(std::string_view name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr : &found->second;
}

bool Config::has_any_of(Block block) const {
  return std::ranges::any_of(entries_, [&](const auto& entry) { return is_in(entry, block); });
}

void Config::set(const Option& option, Given given) {
  entries_[option.name] = std::move(given);
}

void Config::add_flag(const Option& option, std::string_view text) {
  Value value = parse_value(option, text, option.flag());
  if (const Given* earlier = find(option.name)) {
    prepend_earlier<Words>(value, earlier->value);
    prepend_earlier<Numbers>(value, earlier->value);
    prepend_earlier<Points>(value, earlier->value);
  }
  set(option, {.value = std::move(value), .place = option.flag()});
}

void Config::override_with(const Config& flags) {
  if (flags.find("path") != nullptr) {
    std::erase_if(entries_, [](const auto& entry) { return is_in(entry, Block::generate); });
  }
  for (const auto& [name, given] : flags.entries_) entries_[name] = given;
}

}  // namespace covey
