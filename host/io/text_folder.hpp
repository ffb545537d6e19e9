#pragma once

#include <memory>

#include "host/io/read_options.hpp"
#include "host/io/table.hpp"

namespace covey {

inline constexpr const char* folder_text_column = "text";

/// The files below `options.paths`, one a row. The columns are "file", which is the id, the text,
/// and "class" if every file lies in one of several subfolders.
std::unique_ptr<Table> open_text_folders(const ReadOptions& options);

}  // namespace covey
