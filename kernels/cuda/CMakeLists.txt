# What the test harness compiles too, and the two files that it stands in for.
set(sources
  cuda_backend.cpp device.cpp frame.cpp memory_pool.cpp path_checks.cpp replay.cpp resident_rows.cpp
  tensor_screen.cpp transfers.cpp trial.cpp
  apply_verdicts.cu draw.cu float_screen.cu fused_assign.cu half_pack.cu half_passes.cu measure.cu
  pairwise.cu row_bounds.cu run_steps.cu soft_assigner.cu soft_pass.cu survey.cu try_candidates.cu)
set(library_wrappers blas.cpp scan.cu)

if(COVEY_HAS_CUDA)
  add_library(covey_cuda OBJECT ${sources} ${library_wrappers})
  target_compile_definitions(covey_cuda PRIVATE
    COVEY_OLDEST_ARCHITECTURE=${COVEY_OLDEST_ARCHITECTURE}
    COVEY_OLDEST_TENSOR_ARCHITECTURE=${COVEY_OLDEST_TENSOR_ARCHITECTURE})
  target_link_libraries(covey_cuda PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  add_library(covey_cuda OBJECT without_cuda.cpp)
endif()
target_link_libraries(covey_cuda PUBLIC covey_flags)

list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(TARGET covey_cuda PROPERTY COVEY_PORTABLE_SOURCES ${sources})
