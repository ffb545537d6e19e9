// Tables whose features are sparse: see TableInfo::sparse_names.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/io/dataset.hpp"
#include "host/io/source.hpp"

namespace covey {

/// Whether the options let a file that may be read either way stay sparse.
bool takes_sparse_rows(const ReadOptions& options);

/// Of a file's `columns`, those that must be read as cells for the others to be read as sparse
/// features. Nothing if the options, or the model's `schema` (which may be null), need dense rows.
std::optional<std::vector<std::int64_t>> columns_beside_sparse(const TableInfo& table,
                                                               const ReadOptions& options,
                                                               const Schema* schema);

/// Reads the sparse features into `data`, which holds what the table's columns gave.
void attach_sparse_rows(const Source& source, const ReadOptions& options, const Schema* schema,
                        const Threads& threads, Dataset& data);

}  // namespace covey
