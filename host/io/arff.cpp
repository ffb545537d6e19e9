#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>

#include "host/io/cells.hpp"
#include "host/io/formats.hpp"
#include "host/io/limits.hpp"
#include "host/io/names.hpp"
#include "host/io/sparse_table.hpp"
#include "host/io/text_table.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {
namespace {

struct Token {
  std::string_view text;
  bool quoted = false;
};

// The words of one line. Blanks or commas part them, a brace is a word, and % starts a comment.
class Tokens {
 public:
  explicit Tokens(char* line) : at_(line) {}

  bool done() {
    skip_separators();
    return is_line_end(*at_) || *at_ == '%';
  }

  bool take(char brace) {
    if (done() || *at_ != brace) return false;
    ++at_;
    return true;
  }

  Token next(std::string_view wanted) {
    if (done() || *at_ == '{' || *at_ == '}') {
      throw RowFault{fmt::format("{} is missing", wanted), "complete the line"};
    }
    if (*at_ == '\'' || *at_ == '"') return quoted();
    const char* const first = at_;
    while (!is_blank(*at_) && !is_line_end(*at_) && *at_ != ',' && *at_ != '{' && *at_ != '}' &&
           *at_ != '%') {
      ++at_;
    }
    return {.text = {first, at_}};
  }

  void close_brace() {
    if (!take('}')) throw RowFault{"a closing brace is missing", "complete the line"};
  }

  char* next_line() const { return find_line_end(at_) + 1; }

 private:
  void skip_separators() {
    while (is_blank(*at_) || *at_ == ',') ++at_;
  }

  Token quoted() {
    const char quote = *at_++;
    char* const first = at_;
    char* out = first;
    for (; *at_ != quote; ++at_) {
      const bool escaped = *at_ == '\\';
      if (escaped) ++at_;
      if (is_line_end(*at_)) {
        throw RowFault{"a quote is opened and not closed on its line",
                       "close it, and write a line break inside it as \\n"};
      }
      const std::size_t control = escaped ? std::string_view{"nrt"}.find(*at_) : 3;
      *out++ = control < 3 ? "\n\r\t"[control] : *at_;
    }
    ++at_;
    return {.text = {first, out}, .quoted = true};
  }

  char* at_;
};

struct Attribute {
  TableColumn column;
  /// Sorted. Empty unless the attribute is nominal.
  std::vector<std::string> levels;
  /// What a sparse row means by leaving it out.
  std::string absent;
};

bool are_boolean(const std::vector<std::string>& sorted_levels) {
  return sorted_levels == std::vector<std::string>{"0", "1"} ||
         std::all_of(sorted_levels.begin(), sorted_levels.end(),
                     [](const std::string& level) { return parse_boolean(level).has_value(); });
}

Attribute parse_attribute(Tokens& tokens) {
  Attribute attribute{.column = {.name = normalized(tokens.next("the attribute's name").text)}};
  Declared& declared = attribute.column.declared;
  if (tokens.take('{')) {
    do {
      attribute.levels.emplace_back(tokens.next("a value or a closing brace").text);
    } while (!tokens.take('}'));
    attribute.absent = attribute.levels[0];
    std::sort(attribute.levels.begin(), attribute.levels.end());
    declared = are_boolean(attribute.levels) ? Declared::boolean : Declared::text;
    return attribute;
  }
  const std::string_view type = tokens.next("the attribute's type").text;
  if (equals_word(type, "numeric") || equals_word(type, "real") || equals_word(type, "integer")) {
    declared = Declared::number;
    attribute.absent = "0";
  } else if (equals_word(type, "string") || equals_word(type, "date")) {
    declared = equals_word(type, "date") ? Declared::date : Declared::text;
  } else {
    throw RowFault{fmt::format("attributes of type {} cannot be read", shown(type)),
                   "use numeric, string, date or a list of values in braces"};
  }
  return attribute;
}

// Gives one cell for each attribute, and a last one for the row's weight.
class ArffSplitter : public Splitter {
 public:
  explicit ArffSplitter(std::vector<Attribute> attributes) : attributes_(std::move(attributes)) {
    for (const Attribute& attribute : attributes_) {
      absent_.push_back({attribute.absent, attribute.absent == "0" ? 0 : not_a_number});
    }
  }

  char* split(char* text, char* /*end*/, char /*point*/, std::vector<Cell>& cells) const override {
    cells.clear();
    Tokens tokens{text};
    if (tokens.done()) return tokens.next_line();
    cells = absent_;
    const Cell weight =
        take_row(tokens, [&](std::int64_t i, const Cell& cell) { cells[i] = cell; });
    cells.push_back(weight);
    return tokens.next_line();
  }

 protected:
  const Cell& absent(std::int64_t attribute) const { return absent_[attribute]; }

  /// Calls take(attribute, cell) for each value that the row has, and returns its weight.
  template <class Take>
  Cell take_row(Tokens& tokens, Take take) const {
    if (tokens.take('{')) {
      take_sparse(tokens, take);
    } else {
      for (std::int64_t i = 0; i < std::ssize(attributes_); ++i) {
        if (tokens.done()) throw wrong_count("fewer");
        take(i, to_cell(tokens.next("a value"), attributes_[i]));
      }
    }
    Cell weight{"1", 1};
    if (tokens.take('{')) {
      weight = {.text = tokens.next("the row's weight").text};
      tokens.close_brace();
    }
    if (!tokens.done()) throw wrong_count("more");
    return weight;
  }

 private:
  RowFault wrong_count(std::string_view comparison) const {
    return {fmt::format("the row has {} values than the header's {}", comparison,
                        counted(std::ssize(attributes_), "attribute")),
            "write ? for a missing value, and quote any value that holds a blank or a comma"};
  }

  static Cell to_cell(const Token& token, const Attribute& attribute) {
    if (!token.quoted && token.text == "?") return {};
    if (!attribute.levels.empty() &&
        !std::binary_search(attribute.levels.begin(), attribute.levels.end(), token.text)) {
      throw RowFault{fmt::format("{} is not among the values declared for {}", shown(token.text),
                                 shown(attribute.column.name)),
                     "correct the value, or add it to the @attribute line"};
    }
    double number = not_a_number;
    const char* const first = std::to_address(token.text.begin());
    const char* const end = first + token.text.size();
    const bool is_bare = fast_float::from_chars(first, end, number).ptr == end;
    return {.text = token.text, .number = is_bare ? number : not_a_number};
  }

  template <class Take>
  void take_sparse(Tokens& tokens, Take take) const {
    for (std::int64_t previous = -1; !tokens.take('}');) {
      const std::string_view text = tokens.next("a closing brace").text;
      const std::int64_t index = parse_count(text).value_or(-1);
      if (index <= previous || index >= std::ssize(attributes_)) {
        throw RowFault{
            fmt::format("{} is out of place as an index", shown(text)),
            fmt::format("list indices from 0 to {} in rising order", attributes_.size() - 1)};
      }
      take(index, to_cell(tokens.next("a value"), attributes_[index]));
      previous = index;
    }
  }

  std::vector<Attribute> attributes_;
  std::vector<Cell> absent_;
};

bool is_numeric(const Attribute& attribute) {
  return attribute.column.declared == Declared::number ||
         attribute.column.declared == Declared::boolean;
}

// Gives cells only for the attributes `beside` and the weight, and then the numbers as sparse
// values.
class SparseArffSplitter : public ArffSplitter {
 public:
  SparseArffSplitter(const std::vector<Attribute>& attributes, std::vector<std::int64_t> beside)
      : ArffSplitter(attributes), beside_(std::move(beside)), places_(attributes.size(), -1) {
    for (std::int64_t i = 0; i < std::ssize(beside_); ++i) places_[beside_[i]] = i;
    for (const Attribute& attribute : attributes)
      is_sparse_.push_back(attribute.absent == "0" && is_numeric(attribute));
  }

  char* split(char* text, char* /*end*/, char /*point*/, std::vector<Cell>& cells) const override {
    cells.clear();
    Tokens tokens{text};
    if (tokens.done()) return tokens.next_line();
    for (const std::int64_t attribute : beside_) cells.push_back(absent(attribute));
    cells.emplace_back();
    const Cell weight = take_row(tokens, [&](std::int64_t attribute, const Cell& cell) {
      if (places_[attribute] >= 0) cells[places_[attribute]] = cell;
      if (!is_sparse_[attribute] || cell.number == 0) return;
      if (!std::isfinite(cell.number)) needs_dense_ = true;
      cells.push_back({.number = static_cast<double>(attribute)});
      cells.push_back(cell);
    });
    cells[beside_.size()] = weight;
    return tokens.next_line();
  }

  /// Whether a row so far has a gap or a word among its numbers.
  bool needs_dense() const { return needs_dense_; }

 private:
  std::vector<std::int64_t> beside_;
  /// By attribute: its place among those, or -1.
  std::vector<std::int64_t> places_;
  std::vector<bool> is_sparse_;
  mutable std::atomic<bool> needs_dense_ = false;
};

// Calls `take(tokens)` on each line that is no comment, until it returns false, and returns the
// offset after that line. Nothing if the file ends first.
template <class Take>
std::optional<std::int64_t> walk_header(const InputFile& file, Take take) {
  std::int64_t offset = text_begin(file);
  try {
    for (std::int64_t bytes = block_bytes / 64; offset < file.size(); bytes *= 2) {
      if (bytes > max_arff_header_bytes) {
        throw RowFault{fmt::format("the header is longer than the limit of {}",
                                   format_bytes(max_arff_header_bytes)),
                       "check that the file has a line @data"};
      }
      std::string piece = file.read(offset, std::min(bytes, max_arff_header_bytes - offset));
      if (offset + std::ssize(piece) == file.size()) piece += '\n';
      const char* const end = piece.data() + (piece.find_last_of("\r\n") + 1);
      for (char* line = piece.data(); line < end;) {
        char* const next = find_line_end(line) + 1;
        Tokens tokens{line};
        const bool more = tokens.done() || take(tokens);
        offset += next - line;
        line = next;
        if (!more) return offset;
      }
    }
  } catch (const RowFault& fault) {
    throw_at_line(file, offset, fault);
  }
  return std::nullopt;
}

// Where the text starts, after any blanks and comments.
std::size_t first_word(std::string_view head) {
  std::size_t at = 0;
  while ((at = head.find_first_not_of(" \t\r\n", at)) != std::string::npos && head[at] == '%') {
    at = head.find_first_of("\r\n", at);
  }
  return at;
}

TableColumn weight_column() {
  return {.name = "instance weight", .declared = Declared::weight};
}

bool starts_sparse(const InputFile& file, std::int64_t begin) {
  const std::string head = file.read(begin, block_bytes / 4);
  const std::size_t at = first_word(head);
  return at != std::string::npos && head[at] == '{';
}

// Null unless the rows are sparse, and reading them so gives what reading them as dense rows would.
std::unique_ptr<Table> open_sparse(const InputFile& file, std::int64_t begin,
                                   const std::vector<Attribute>& attributes,
                                   const ReadOptions& options, const Schema* schema,
                                   const Threads& threads) {
  if (!starts_sparse(file, begin)) return nullptr;
  TableInfo whole;
  for (const Attribute& attribute : attributes) whole.columns.push_back(attribute.column);
  make_names_unique(whole);
  const auto beside = columns_beside_sparse(whole, options, schema);
  if (!beside) return nullptr;
  const auto may_be_feature = [&](const std::string& name) {
    if (schema != nullptr)
      return std::ranges::count(schema->columns, name, &SchemaColumn::name) > 0;
    return options.truth_column.empty() ? !is_truth_name(name) : name != options.truth_column;
  };
  std::vector<std::string> names(attributes.size());
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    if (!is_numeric(attributes[i])) continue;
    const std::string& name = whole.columns[i].name;
    if (attributes[i].absent != "0" && may_be_feature(name)) return nullptr;
    names[i] = name;
  }
  auto splitter = std::make_unique<SparseArffSplitter>(attributes, *beside);
  const SparseArffSplitter& seen = *splitter;
  auto table = std::make_unique<TextTable>(file, std::move(splitter), begin, threads);
  if (seen.needs_dense()) return nullptr;
  table->info.format = "ARFF";
  table->info.notes = whole.notes;
  for (const std::int64_t i : *beside) table->info.columns.push_back(whole.columns[i]);
  table->info.columns.push_back(weight_column());
  table->info.sparse_names = std::move(names);
  return table;
}

}  // namespace

bool is_arff(const InputFile& file) {
  const std::string head = file.read(text_begin(file), block_bytes / 4);
  const std::size_t at = first_word(head);
  return at != std::string::npos && equals_word(std::string_view{head}.substr(at, 9), "@relation");
}

std::unique_ptr<Table> open_arff(const InputFile& file, const ReadOptions& options,
                                 const Schema* schema, const Threads& threads) {
  std::vector<Attribute> attributes;
  const std::optional<std::int64_t> begin = walk_header(file, [&](Tokens& tokens) {
    const std::string_view keyword = tokens.next("a keyword").text;
    if (equals_word(keyword, "@attribute")) {
      if (std::ssize(attributes) == max_columns) throw too_many_columns();
      attributes.push_back(parse_attribute(tokens));
    } else if (equals_word(keyword, "@data") && !attributes.empty()) {
      if (tokens.done()) return false;
      throw RowFault{"text follows @data", "start the rows on the next line"};
    } else if (!equals_word(keyword, "@relation")) {
      throw RowFault{fmt::format("{} is out of place in an ARFF header", shown(keyword)),
                     "give @relation, then an @attribute line for each column, then @data"};
    }
    return true;
  });
  if (!begin) {
    throw_at_line(file, file.size(),
                  {"the file ends before the line @data", "check that it was written completely"});
  }
  if (auto table = open_sparse(file, *begin, attributes, options, schema, threads)) return table;
  std::vector<TableColumn> columns;
  columns.reserve(attributes.size() + 1);
  for (const Attribute& attribute : attributes) columns.push_back(attribute.column);
  columns.push_back(weight_column());
  auto table = std::make_unique<TextTable>(
      file, std::make_unique<ArffSplitter>(std::move(attributes)), *begin, threads);
  table->info.format = "ARFF";
  table->info.columns = std::move(columns);
  return table;
}

}  // namespace covey
