// A small table for people to read, in each of the forms that they want it in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/options/option.hpp"

namespace covey {

struct Sheet {
  std::string title;
  /// The first column is text, and the others are aligned as numbers.
  Words header;
  std::vector<Words> rows;
  /// The row to set in bold.
  std::optional<std::size_t> best;
  /// A sentence below the table. May be empty.
  std::string note;
};

std::string as_plain_text(const Sheet& sheet);
std::string as_markdown(const Sheet& sheet);
/// A `table` that needs no package.
std::string as_latex(const Sheet& sheet);

}  // namespace covey
