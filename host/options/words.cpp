#include "host/options/words.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace covey {
namespace {

constexpr std::size_t longest_shown = 80;

// Insertions and deletions only, so that a shortened name is nearest to the one that it shortens.
std::size_t edits_between(std::string_view given, std::string_view name) {
  std::vector<std::size_t> edits(name.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (const unsigned char letter : given) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t i = 1; i < edits.size(); ++i) {
      const std::size_t best =
          std::tolower(letter) == name[i - 1] ? diagonal : std::min(edits[i], edits[i - 1]) + 1;
      diagonal = std::exchange(edits[i], best);
    }
  }
  return edits.back();
}

}  // namespace

std::string join(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += separator;
    text += words[i];
  }
  return text;
}

std::string one_of(std::span<const std::string> words) {
  if (words.size() < 2) return join(words, "");
  return join(words.first(words.size() - 1), ", ") + " or " + words.back();
}

const std::string& nearest_name(std::string_view given, std::span<const std::string> valid) {
  given = given.substr(0, longest_shown);
  return *std::ranges::min_element(valid, {}, [&](const std::string& name) {
    return static_cast<double>(edits_between(given, name)) /
           static_cast<double>(given.size() + name.size());
  });
}

std::string suggest(std::string_view given, std::span<const std::string> valid) {
  const std::string question = "did you mean " + nearest_name(given, valid) + '?';
  return valid.size() == 1 ? question : question + " Use " + one_of(valid);
}

std::string in_quotes(std::string_view text) {
  return '"' + std::string{text.substr(0, longest_shown)} +
         (text.size() > longest_shown ? "...\"" : "\"");
}

}  // namespace covey
