add_library(covey_kernels OBJECT
  host_memory.cpp
  memory_budget.cpp
  sum_layout.cpp
  threads.cpp
  reference/reference_backend.cpp)
target_link_libraries(covey_kernels PUBLIC covey_flags TBB::tbb hwy::hwy)

add_subdirectory(cuda)
