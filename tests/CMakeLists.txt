find_package(GTest REQUIRED)

# covey_add_test(NAME SOURCES ... LIBRARIES ...): one GoogleTest program, run as one CTest test.
function(covey_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} covey_flags GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

add_subdirectory(simt)
add_subdirectory(kernels/cuda)
add_subdirectory(fuzz)
add_subdirectory(host/options)
add_subdirectory(host/output)
add_subdirectory(host/python)

# The suites that run on every back end are compiled once and linked twice: with the CUDA kernels on
# the CPU harness, and with the real ones, for a machine that has a card.
file(GLOB sources CONFIGURE_DEPENDS host/api/*.cpp host/engine/*.cpp host/methods/*.cpp
  kernels/*.cpp kernels/cpu/*.cpp)
add_library(covey_suites OBJECT ${sources})
target_compile_options(covey_suites PRIVATE -O0)
target_link_libraries(covey_suites PUBLIC covey_support)

add_library(covey_support OBJECT support/backends.cpp support/fits.cpp support/samples.cpp)
target_compile_options(covey_support PRIVATE -O0)
set_source_files_properties(support/samples.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(covey_support PUBLIC covey_core GTest::gmock)

add_executable(covey_gpu_tests)
target_link_libraries(covey_gpu_tests PRIVATE covey_suites covey_support covey_cuda
  $<$<BOOL:${COVEY_HAS_CUDA}>:covey_cuda_suites> GTest::gtest_main)
