// Device memory for the probe and the harness's own tests, on the default stream.
#pragma once

#include <cuda_runtime.h>

#include <vector>

#include "kernels/cuda/launch.cuh"

namespace simt {

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t count) : count_(count) {
    covey::cuda::check(cudaMalloc(&data_, bytes()), "allocating");
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    covey::cuda::check(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice),
                       "uploading");
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* data() const { return data_; }
  std::size_t bytes() const { return count_ * sizeof(T); }

  std::vector<T> download() const {
    std::vector<T> values(count_);
    covey::cuda::check(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost),
                       "downloading");
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t count_;
};

}  // namespace simt
