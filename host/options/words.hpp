// Phrases for messages about names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace covey {

std::string join(std::span<const std::string> words, std::string_view separator);

/// Such as "a, b or c".
std::string one_of(std::span<const std::string> words);

/// The name in `valid` that takes the fewest edits to reach from `given`. `valid` is not empty.
const std::string& nearest_name(std::string_view given, std::span<const std::string> valid);

/// A remedy for an unknown name: the nearest valid one, then all of them.
std::string suggest(std::string_view given, std::span<const std::string> valid);

/// Users' text in quotes, cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace covey
