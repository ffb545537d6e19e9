// Arrays into and out of Python, without copies.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <optional>
#include <span>

#include "covey/array.hpp"
#include "covey/matrix.hpp"

namespace covey::python {

namespace nb = nanobind;

/// A caller's matrix, or a batch of them, in host or GPU memory.
class ArrayRows {
 public:
  /// NumPy has no bfloat16, so such an array comes as uint16, with `is_bfloat16`.
  /// Throws TypeError unless the engine reads such elements, and ValueError for a wrong shape.
  ArrayRows(nb::ndarray<nb::ro> array, bool is_bfloat16);
  /// One matrix, which `owner` keeps alive.
  ArrayRows(const MatrixView& view, std::shared_ptr<const void> owner)
      : owner_(std::move(owner)), first_(view) {}

  bool is_batch() const { return !owner_ && array_.ndim() == 3; }
  std::int64_t count() const { return is_batch() ? array_.shape_ptr()[0] : 1; }
  MatrixView view(std::int64_t item = 0) const;

 private:
  nb::ndarray<nb::ro> array_;
  std::shared_ptr<const void> owner_;
  MatrixView first_;
};

template <class T>
using HostVector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// A row for each matrix of a batch, end to end.
using Weights = std::optional<HostVector<double>>;

inline std::span<const double> span_of(const Weights& weights) {
  return weights ? std::span{weights->data(), weights->size()} : std::span<const double>{};
}

/// A capsule that keeps a copy of `value`, and so whatever that shares, alive.
template <class T>
nb::capsule keep(const T& value) {
  return {new T{value}, [](void* kept) noexcept { delete static_cast<T*>(kept); }};
}

template <class T>
nb::object to_numpy(const Array<T>& array) {
  return nb::ndarray<nb::numpy, T>{array.data(), {array.size()}, keep(array)}.cast();
}

nb::object to_numpy(const Matrix& matrix);

/// For a row-major matrix of float32 or float64, which `owner` keeps alive.
nb::object to_read_only_numpy(const MatrixView& matrix, nb::handle owner);

void bind_arrays(nb::module_& module);

}  // namespace covey::python
