// Copies between the host and a card. Large ones go through two pinned buffers, so that the host's
// threads work on one while the other travels: the driver alone would use one thread, and take
// turns.
#pragma once

#include <cstdint>
#include <functional>

#include "kernels/cuda/device.hpp"
#include "kernels/steps/rows.hpp"

namespace covey::cuda {

/// Told, again and again, how many rows the work that it queues will find on the card: a multiple
/// of 16, until it is all of them. That work overlaps the rest of the upload.
using RowsReady = std::function<void(std::int64_t rows)>;

/// `source` may be reused as soon as this returns.
void upload(const Device& device, void* target, const void* source, std::int64_t bytes);
/// The values that `rows` stores, row-major and in their own type.
void upload_stored(const Device& device, void* target, const Rows& rows, const RowsReady& ready);
/// Waits for the card.
void download(const Device& device, void* target, const void* source, std::int64_t bytes);

/// Returns the card's copy, or null if `values` is.
template <class T>
const T* upload_into(DeviceArray<T>& array, Device& device, const T* values, std::int64_t count) {
  if (values == nullptr) return nullptr;
  upload(device, array.reserve(device, count), values, count * std::int64_t{sizeof(T)});
  return array.data();
}

}  // namespace covey::cuda
