add_library(covey_kernels OBJECT
  host_memory.cpp
  memory_budget.cpp
  sum_layout.cpp
  threads.cpp
  cpu/bounds.cpp
  cpu/byte_screen.cpp
  cpu/cpu_backend.cpp
  cpu/labeller.cpp
  cpu/screen.cpp
  cpu/simd.cpp
  cpu/simd_bytes.cpp
  cpu/simd_soft.cpp
  cpu/simd_steps.cpp
  cpu/soft_assigner.cpp
  cpu/sum_deltas.cpp
  cpu/workers.cpp
  reference/reference_backend.cpp)
set_source_files_properties(
  cpu/bounds.cpp cpu/screen.cpp cpu/simd.cpp cpu/simd_bytes.cpp cpu/simd_soft.cpp cpu/sum_deltas.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_link_libraries(covey_kernels PUBLIC covey_flags TBB::tbb hwy::hwy)

add_subdirectory(cuda)
