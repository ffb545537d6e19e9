// Texts as sparse rows of TF-IDF weights.
#pragma once

#include <memory>
#include <string>

#include "host/io/dataset.hpp"
#include "host/io/table.hpp"

namespace covey {

/// Whether the options name a column of texts, or a folder.
bool names_documents(const ReadOptions& options);

/// As read_dataset. `schema`, unless null, has the vocabulary; `table` stands in for the files.
Dataset read_documents(const ReadOptions& options, const Schema* schema,
                       std::unique_ptr<Table> table = nullptr);

Inspection inspect_documents(const ReadOptions& options);

}  // namespace covey
