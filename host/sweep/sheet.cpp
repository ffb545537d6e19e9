#include "host/sweep/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "host/options/words.hpp"

namespace covey {
namespace {

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char c : on_one_line(text)) {
    if (std::string_view{"\\`*_[]<>|&~$#"}.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string latex_letter(char c) {
  switch (c) {
    case '\\':
      return "\\textbackslash{}";
    case '~':
      return "\\textasciitilde{}";
    case '^':
      return "\\textasciicircum{}";
    case '<':
      return "\\textless{}";
    case '>':
      return "\\textgreater{}";
    case '|':
      return "\\textbar{}";
    // At the start of a row, these would belong to the \\ before it.
    case '[':
    case '*':
      return {'{', c, '}'};
    default:
      return std::string_view{"#$%&_{}"}.find(c) == std::string_view::npos ? std::string{c}
                                                                           : std::string{'\\', c};
  }
}

std::string latex_text(const std::string& text) {
  std::string escaped;
  for (const char c : on_one_line(text)) escaped += latex_letter(c);
  return escaped;
}

struct Markup {
  std::string (*escape)(const std::string&);
  std::string_view open_bold;
  std::string_view close_bold;
  std::string_view between;

  std::string row(Words cells, bool is_best = false) const {
    for (std::string& cell : cells) cell = escape(cell);
    if (is_best) cells[0] = fmt::format("{}{}{}", open_bold, cells[0], close_bold);
    return join(cells, between);
  }
};

}  // namespace

std::string as_plain_text(const Sheet& sheet) {
  std::vector<Words> lines{sheet.header};
  lines.insert(lines.end(), sheet.rows.begin(), sheet.rows.end());
  std::vector<std::size_t> widths(sheet.header.size());
  for (const Words& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text = on_one_line(sheet.title) + '\n';
  for (const Words& cells : lines) {
    text += fmt::format("  {:<{}}", on_one_line(cells[0]), widths[0]);
    for (std::size_t i = 1; i < cells.size(); ++i) {
      text += fmt::format("  {:>{}}", on_one_line(cells[i]), widths[i]);
    }
    text += '\n';
  }
  return sheet.note.empty() ? text : text + "  " + on_one_line(sheet.note) + '\n';
}

std::string as_markdown(const Sheet& sheet) {
  const Markup markup{markdown_text, "**", "**", " | "};
  std::string text =
      fmt::format("## {}\n\n| {} |\n|---|", markdown_text(sheet.title), markup.row(sheet.header));
  for (std::size_t i = 1; i < sheet.header.size(); ++i) text += "---:|";
  for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
    text += "\n| " + markup.row(sheet.rows[i], i == sheet.best) + " |";
  }
  return text + (sheet.note.empty() ? "\n\n" : "\n\n" + markdown_text(sheet.note) + "\n\n");
}

std::string as_latex(const Sheet& sheet) {
  const Markup markup{latex_text, "\\textbf{", "}", " & "};
  std::string text = fmt::format(
      "\\begin{{table}}[!ht]\n\\centering\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n"
      "\\caption{{{}. {}}}\n\\begin{{tabular}}{{l{}}}\n\\hline\n{} \\\\\n\\hline\n",
      latex_text(sheet.title), latex_text(sheet.note), std::string(sheet.header.size() - 1, 'r'),
      markup.row(sheet.header));
  for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
    text += markup.row(sheet.rows[i], i == sheet.best) + " \\\\\n";
  }
  return text + "\\hline\n\\end{tabular}\n\\end{table}\n\n";
}

}  // namespace covey
