// LIBSVM's format: a label, and then index:value for each value that is not zero.
#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/io/cells.hpp"
#include "host/io/formats.hpp"
#include "host/io/names.hpp"
#include "host/io/text_table.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {
namespace {

/// Empty at the end of the line, or at a comment.
std::string_view next_word(char*& at) {
  while (is_blank(*at)) ++at;
  const char* const first = at;
  while (!is_blank(*at) && !is_line_end(*at) && *at != '#') ++at;
  return {first, at};
}

class LibsvmSplitter : public Splitter {
 public:
  char* split(char* text, char* /*end*/, char /*point*/, std::vector<Cell>& cells) const override {
    cells.clear();
    std::string_view word = next_word(text);
    if (word.empty()) return find_line_end(text) + 1;
    const bool has_label = word.find(':') == std::string_view::npos;
    cells.push_back({has_label ? word : ""});
    if (has_label) word = next_word(text);
    if (word.starts_with("qid:")) word = next_word(text);
    for (std::int64_t last = -1; !word.empty(); word = next_word(text)) {
      last = take_pair(word, last, cells);
    }
    return find_line_end(text) + 1;
  }

 private:
  /// Returns the index.
  static std::int64_t take_pair(std::string_view word, std::int64_t last,
                                std::vector<Cell>& cells) {
    const std::size_t colon = word.find(':');
    const std::int64_t index = parse_count(word.substr(0, colon)).value_or(-1);
    std::string_view digits = word.substr(std::min(colon, word.size() - 1) + 1);
    if (digits.starts_with('+')) digits.remove_prefix(1);
    const char* const first = std::to_address(digits.begin());
    double value = not_a_number;
    if (fast_float::from_chars(first, first + digits.size(), value).ptr != first + digits.size() ||
        !std::isfinite(value) || index < 0) {
      throw RowFault{fmt::format("{} is not an index and a finite number", shown(word)),
                     "write each value as in 3:0.5"};
    }
    if (index <= last || index >= max_dims) {
      throw RowFault{fmt::format("{} is out of place as an index", index),
                     fmt::format("list indices below {} in rising order", max_dims)};
    }
    cells.push_back({.number = static_cast<double>(index)});
    cells.push_back({.number = value});
    return index;
  }
};

bool looks_like_libsvm(const InputFile& file) {
  std::string head = file.read(text_begin(file), block_bytes / 4);
  if (head.find(':') == std::string::npos) return false;
  // The last word may be cut short.
  if (file.size() > block_bytes / 4) head.resize(head.find_last_of(" \t\r\n") + 1);
  head += '\n';
  // A column of times, such as 12:30, has that shape too.
  const auto is_time = [](std::string_view word) {
    return word.size() <= 5 && word.size() - word.find(':') == 3 && word.find('.') == word.npos;
  };
  bool has_pair = false;
  std::vector<Cell> cells;
  try {
    for (char* line = head.data(); line < head.data() + head.size();) {
      char* at = line;
      line = LibsvmSplitter{}.split(line, nullptr, 0, cells);
      if (!cells.empty() &&
          cells[0].text.find_first_not_of("0123456789+-.,eE") != std::string::npos)
        return false;
      for (std::string_view word; !has_pair && !(word = next_word(at)).empty();) {
        has_pair = word.find(':') != word.npos && !is_time(word);
      }
    }
  } catch (const RowFault&) {
    return false;
  }
  return has_pair;
}

}  // namespace

std::unique_ptr<Table> open_libsvm(const InputFile& file, std::string_view extension,
                                   const ReadOptions& options, const Threads& threads) {
  const bool is_named = extension == ".libsvm" || extension == ".svm" || extension == ".svmlight";
  if (!options.delimiter.empty() || options.holds_prose || !(is_named || looks_like_libsvm(file))) {
    return nullptr;
  }
  if (options.check_sparse) options.check_sparse();
  auto table = std::make_unique<TextTable>(file, std::make_unique<LibsvmSplitter>(),
                                           text_begin(file), threads);
  table->info.format = "LIBSVM";
  table->info.columns = {{"label", Declared::text}};
  table->info.sparse_names.emplace();
  return table;
}

}  // namespace covey
