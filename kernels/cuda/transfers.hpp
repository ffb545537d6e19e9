// Copies between the host and a card. Large ones go through two pinned buffers, so that the host's
// threads work on one while the other travels: the driver alone would use one thread, and take
// turns.
#pragma once

#include <cstdint>

#include "kernels/cuda/device.hpp"
#include "kernels/steps/rows.hpp"

namespace covey::cuda {

/// `source` may be reused as soon as this returns.
void upload(const Device& device, void* target, const void* source, std::int64_t bytes);
/// The values that `rows` stores, row-major and in their own type.
void upload_stored(const Device& device, void* target, const Rows& rows);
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
