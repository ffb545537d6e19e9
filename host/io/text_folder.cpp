#include "host/io/text_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "covey/error.hpp"
#include "host/io/input_file.hpp"
#include "host/io/limits.hpp"
#include "host/io/names.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

struct Document {
  std::string path;
  std::string id;
  /// The top one, if there is any.
  std::string subfolder;
};

/// Hidden files are passed over, and so are the folders of covey's own results.
std::vector<fs::path> files_below(const fs::path& folder) try {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator at{folder}, end; at != end; ++at) {
    std::error_code broken_link;
    if (at->path().filename().native().starts_with('.') ||
        (at->is_directory(broken_link) && fs::exists(at->path() / "result.json"))) {
      at.disable_recursion_pending();
    } else if (at->is_regular_file(broken_link)) {
      files.push_back(at->path());
    }
  }
  std::ranges::sort(files, {}, &fs::path::native);
  return files;
} catch (const fs::filesystem_error& error) {
  throw DataError{{.place = error.path1().empty() ? folder : error.path1(),
                   .cause = "cannot be listed: " + error.code().message(),
                   .remedy = "check that the folder and all below it are readable"}};
}

class FolderTable : public Table {
 public:
  explicit FolderTable(const ReadOptions& options) : encoding_(options.encoding) {
    info.name = options.paths.front();
    info.format = "a folder of texts";
    for (const std::string& folder : options.paths) {
      for (const fs::path& file : files_below(folder)) {
        const fs::path inside = file.lexically_relative(folder);
        add({file, options.paths.size() > 1 ? file : inside,
             inside.has_parent_path() ? *inside.begin() : ""});
      }
    }
    if (documents_.empty()) {
      throw DataError{{.place = info.name,
                       .cause = "this is a folder, and it holds no text file",
                       .remedy = fmt::format("name a file, a pattern such as '{}/*.csv', or a "
                                             "folder of texts; for UTF-16, give --encoding",
                                             info.name)}};
    }
    if (!binary_.empty()) info.warnings.push_back("passed over, as not text: " + shown(binary_));
    describe_columns();
  }

  void read(const RowBlock& block, char /*point*/, Scratch& scratch,
            const RowVisitor& visit) const override {
    for (std::int64_t row = block.begin; row < block.begin + block.rows; ++row) {
      const Document& document = documents_[row];
      const InputFile file = open(document.path);
      scratch.bytes = file.read(0, file.size());
      scratch.cells = {{document.id}, {scratch.bytes}, {document.subfolder}};
      try {
        visit(std::span{scratch.cells}.first(info.columns.size()));
      } catch (RowFault& fault) {
        fault.position = row;
        throw;
      }
    }
  }

  std::string place(std::int64_t position) const override { return documents_[position].path; }

 private:
  InputFile open(const std::string& path) const {
    const InputFile file{path};
    return encoding_.empty() ? file : file.decoded(encoding_);
  }

  void add(Document document) {
    const InputFile file = open(document.path);
    const std::string start = file.read(0, 1024);
    if (start.find('\0') != std::string::npos || start.starts_with("%PDF-")) {
      binary_.push_back(document.id);
      return;
    }
    if (file.size() > max_line_bytes) {
      throw DataError{
          {.place = document.path,
           .cause = "the text is longer than the limit of " + format_bytes(max_line_bytes),
           .remedy = "split the file, or move it out of the folder"}};
    }
    const auto row = std::ssize(documents_);
    if (row % 64 == 0) info.blocks.push_back({.begin = row});
    info.blocks.back().end = row + 1;
    ++info.blocks.back().rows;
    documents_.push_back(std::move(document));
  }

  void describe_columns() {
    info.columns = {{"file", Declared::row_names}, {folder_text_column, Declared::text}};
    const auto lie_in = [&](const std::string& subfolder) {
      return std::ranges::count(documents_, subfolder, &Document::subfolder);
    };
    if (lie_in("") == 0 && lie_in(documents_[0].subfolder) < std::ssize(documents_)) {
      info.columns.push_back({"class", Declared::text});
      info.notes.emplace_back("each subfolder's name is the class of its texts");
    }
    const auto is_table = [](const Document& one) { return one.id.ends_with(".csv"); };
    if (std::ranges::all_of(documents_, is_table)) {
      throw DataError{
          {.place = info.name,
           .cause = "this is a folder of tables, not of texts",
           .remedy = fmt::format("name a file, or a pattern such as '{}/*.csv'", info.name)}};
    }
  }

  std::string encoding_;
  std::vector<Document> documents_;
  std::vector<std::string> binary_;
};

}  // namespace

std::unique_ptr<Table> open_text_folders(const ReadOptions& options) {
  return std::make_unique<FolderTable>(options);
}

}  // namespace covey
