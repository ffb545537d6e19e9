cmake_minimum_required(VERSION 3.25)
project(covey VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Exact, reproducible clustering on GPUs and CPUs")

option(COVEY_CUDA "Build the CUDA back end if nvcc is found" ON)
option(COVEY_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(COVEY_PYTHON "Build the Python package if nanobind is found" ${PROJECT_IS_TOP_LEVEL})
option(COVEY_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)

add_subdirectory(kernels)
add_subdirectory(host)
if(COVEY_PYTHON)
  add_subdirectory(host/python)
endif()
include(cmake/Install.cmake)

if(COVEY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
