#include "host/python/arrays.hpp"

#include <array>
#include <utility>

#include "host/engine/checks.hpp"
#include "host/python/sparse.hpp"

namespace covey::python {
namespace {

constexpr nb::dlpack::dtype sixteen_bit(nb::dlpack::dtype_code code) {
  return {static_cast<std::uint8_t>(code), 16, 1};
}

DType dtype_of(nb::dlpack::dtype given) {
  if (given == nb::dtype<double>()) return DType::float64;
  if (given == nb::dtype<float>()) return DType::float32;
  if (given == nb::dtype<std::uint8_t>()) return DType::uint8;
  if (given == sixteen_bit(nb::dlpack::dtype_code::Float)) return DType::float16;
  if (given == sixteen_bit(nb::dlpack::dtype_code::Bfloat)) return DType::bfloat16;
  throw nb::type_error(
      "an array on a GPU must hold float64, float32, float16, bfloat16 or uint8\n"
      "  to fix: convert it to float32 or float64 first");
}

int gpu_of(const nb::ndarray<nb::ro>& array) {
  const int kind = array.device_type();
  if (kind == nb::device::cpu::value || kind == nb::device::cuda_host::value) return -1;
  if (kind == nb::device::cuda::value || kind == nb::device::cuda_managed::value) {
    return array.device_id();
  }
  throw nb::type_error(
      "the array is neither in host memory nor on a CUDA device\n  to fix: move it to one of them");
}

template <class... Traits>
nb::object export_matrix(const MatrixView& matrix, auto* data, nb::handle owner) {
  const std::array shape{static_cast<std::size_t>(matrix.rows),
                         static_cast<std::size_t>(matrix.cols)};
  const auto dtype = matrix.dtype == DType::float32 ? nb::dtype<float>() : nb::dtype<double>();
  return nb::ndarray<nb::numpy, Traits...>(data, shape.size(), shape.data(), owner, nullptr, dtype)
      .cast();
}

}  // namespace

ArrayRows::ArrayRows(nb::ndarray<nb::ro> array, bool is_bfloat16) : array_(std::move(array)) {
  if (array_.ndim() != 2 && array_.ndim() != 3) throw nb::value_error("expected 2 or 3 axes");
  const std::size_t axis = array_.ndim() - 2;
  const bool holds_bits = is_bfloat16 && array_.dtype() == nb::dtype<std::uint16_t>();
  first_ = {array_.data(), holds_bits ? DType::bfloat16 : dtype_of(array_.dtype()),
            array_.shape_ptr()[axis], array_.shape_ptr()[axis + 1]};
  first_.row_stride = array_.stride(axis);
  first_.col_stride = array_.stride(axis + 1);
  first_.gpu = gpu_of(array_);
}

MatrixView ArrayRows::view(std::int64_t item) const {
  if (item == 0) return first_;
  MatrixView view = first_;
  view.data = static_cast<const char*>(view.data) + item * array_.stride(0) * size_of(view.dtype);
  return view;
}

nb::object to_numpy(const Matrix& matrix) {
  return export_matrix<>(matrix, matrix.data<void>(), keep(matrix));
}

nb::object to_read_only_numpy(const MatrixView& matrix, nb::handle owner) {
  return export_matrix<nb::ro>(matrix, matrix.data, owner);
}

void bind_arrays(nb::module_& module) {
  nb::class_<ArrayRows>(module, "Rows")
      .def(nb::init<nb::ndarray<nb::ro>, bool>(), nb::arg().noconvert(), nb::arg())
      .def_prop_ro("is_batch", &ArrayRows::is_batch)
      .def_prop_ro("count", &ArrayRows::count)
      .def_prop_ro("n", [](const ArrayRows& rows) { return rows.view().rows; })
      .def_prop_ro("d", [](const ArrayRows& rows) { return rows.view().cols; });
  bind_sparse(module);
  module.def("check_weights", [](const HostVector<double>& weights) {
    check_weights(span_of(weights), weights.shape_ptr()[0]);
  });
}

}  // namespace covey::python
