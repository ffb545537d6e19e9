#pragma once

#include <memory>
#include <string_view>

#include "host/io/input_file.hpp"
#include "host/io/read_options.hpp"
#include "host/io/schema.hpp"
#include "host/io/table.hpp"
#include "kernels/threads.hpp"

// One function opens each format.

namespace covey {

std::unique_ptr<Table> open_delimited(const InputFile& file, const ReadOptions& options,
                                      const Threads& threads);

/// Whether the first line that is no comment starts with @relation.
bool is_arff(const InputFile& file);
/// Sparse rows stay sparse where `options`, and the model's `schema` unless it is null, allow that.
std::unique_ptr<Table> open_arff(const InputFile& file, const ReadOptions& options,
                                 const Schema* schema, const Threads& threads);

/// Null unless `extension` or the first lines are those of a LIBSVM file.
std::unique_ptr<Table> open_libsvm(const InputFile& file, std::string_view extension,
                                   const ReadOptions& options, const Threads& threads);

/// Null unless the file is a .npy file, or `extension` (".fvecs") names another array format.
std::unique_ptr<Table> open_array(const InputFile& file, std::string_view extension);

/// Null unless the file is a PNG or JPEG image.
std::unique_ptr<Table> open_image(const InputFile& file);

/// Null unless the file is Parquet. It takes an opener, which only the Python package has.
std::unique_ptr<Table> open_parquet(const InputFile& file, std::string_view extension);

using TableOpener = std::unique_ptr<Table> (*)(const InputFile& file);
void set_parquet_opener(TableOpener opener);

}  // namespace covey
