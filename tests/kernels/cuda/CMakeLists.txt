# The CUDA back end's own sources on the emulated GPU, whether or not there is an nvcc.
get_property(sources TARGET covey_cuda PROPERTY COVEY_PORTABLE_SOURCES)
list(APPEND sources library_stand_ins.cpp)
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "\\.cu$")
list(FILTER sources EXCLUDE REGEX "\\.cu$")
add_compile_definitions(COVEY_OLDEST_ARCHITECTURE=75 COVEY_OLDEST_TENSOR_ARCHITECTURE=80)

# The host's side is compiled once, for the plain kernels and the traced ones.
add_library(covey_cuda_host_emulated OBJECT ${sources})
target_include_directories(covey_cuda_host_emulated BEFORE PRIVATE ../../simt/include)
target_compile_options(covey_cuda_host_emulated PRIVATE -O0 -Wno-unknown-pragmas)
target_link_libraries(covey_cuda_host_emulated PUBLIC covey_flags)
set(sources ${kernels} $<TARGET_OBJECTS:covey_cuda_host_emulated>)
covey_add_emulated_library(covey_cuda_emulated SOURCES ${sources})
covey_add_emulated_library(covey_cuda_traced TRACED SOURCES ${sources})
target_link_libraries(covey_cuda_emulated PUBLIC covey_core)
target_link_libraries(covey_cuda_traced PUBLIC covey_core)

covey_add_test(covey_tests LIBRARIES covey_suites covey_support covey_cuda_emulated)
# The int8 screen has a kernel of its own for AVX2 without VNNI.
add_test(NAME covey_tests_without_vnni
  COMMAND covey_tests --gtest_brief=1 --gtest_filter=*Skipping*AVX2)
set_tests_properties(covey_tests_without_vnni PROPERTIES ENVIRONMENT COVEY_DISABLE=vnni)

# These need no harness, so covey_gpu_tests runs them too.
add_library(covey_cuda_suites OBJECT gpu_rows.cpp gpu_rows_test.cpp screens_test.cpp trials.cpp)
target_link_libraries(covey_cuda_suites PUBLIC covey_support)
target_compile_options(covey_cuda_suites PRIVATE -O0)

covey_add_test(covey_cuda_tests SOURCES cards_test.cpp runtime_test.cpp
  LIBRARIES covey_cuda_suites covey_support covey_cuda_emulated)
add_library(covey_pass_counts OBJECT pass_counts.cpp)
target_link_libraries(covey_pass_counts PUBLIC covey_support)
covey_add_test(covey_cuda_traced_tests SOURCES traced_test.cpp
  LIBRARIES covey_pass_counts covey_support covey_cuda_traced)
add_executable(covey_gpu_counts counts_main.cpp trials.cpp)
target_link_libraries(covey_gpu_counts PRIVATE covey_pass_counts covey_support covey_cuda_traced)
set_source_files_properties(cards_test.cpp counts_main.cpp pass_counts.cpp runtime_test.cpp
  traced_test.cpp trials.cpp PROPERTIES COMPILE_OPTIONS -O0)
