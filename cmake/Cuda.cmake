# Sets COVEY_HAS_CUDA and, if it is on, enables the CUDA language.
option(COVEY_ALL_ARCHITECTURES "Build kernels for every supported GPU, not only for this machine's" OFF)

set(COVEY_HAS_CUDA OFF)
if(COVEY_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
endif()
if(NOT COVEY_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "covey: building for the CPU only, since COVEY_CUDA is off or nvcc was not found")
  return()
endif()
set(COVEY_HAS_CUDA ON)

# The PTX of compute_80 serves any newer card that has no code of its own here.
set(COVEY_RELEASE_ARCHITECTURES 75-real 80 90-real 100-real 120-real)
if(COVEY_ALL_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES ${COVEY_RELEASE_ARCHITECTURES})
elseif(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE own_cards ERROR_QUIET)
  set(CMAKE_CUDA_ARCHITECTURES 90)
  if(own_cards MATCHES "^([0-9]+)\\.([0-9])")
    if("${CMAKE_MATCH_1}${CMAKE_MATCH_2}" GREATER_EQUAL 75)
      set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    endif()
  endif()
endif()
string(REGEX MATCHALL "[0-9]+" architecture_numbers "${CMAKE_CUDA_ARCHITECTURES}")
if(NOT architecture_numbers)
  message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES must list numbers, such as 86 or \"80;90\"")
endif()
list(SORT architecture_numbers COMPARE NATURAL)
list(GET architecture_numbers 0 COVEY_OLDEST_ARCHITECTURE)
# A card that falls back on the code for 75 must not reach the tensor-core kernels.
list(REMOVE_ITEM architecture_numbers 75)
list(APPEND architecture_numbers 9999)
list(GET architecture_numbers 0 COVEY_OLDEST_TENSOR_ARCHITECTURE)

enable_language(CUDA)
find_package(CUDAToolkit 13 REQUIRED)
message(STATUS "covey: building CUDA kernels for ${CMAKE_CUDA_ARCHITECTURES}")

# CMake 3.25 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CUDA_RUNTIME_LIBRARY None)  # covey_cuda names cudart_static itself

target_compile_options(covey_flags INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;\
--expt-relaxed-constexpr;--Werror=cross-execution-space-call;-Xptxas=-warn-spills,-warn-lmem-usage;\
-Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wno-missing-field-initializers,-Wno-unknown-pragmas>"
  # A spill is an error in this project's builds, but must not stop a user with another nvcc.
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${COVEY_WERROR}>>:--Werror=all-warnings>")

# wgmma exists only in sm_90a, so a file that uses it is built for that alone. `scope` is INTERFACE
# for an object library, whose users get the object too.
function(covey_add_hopper_source target scope source)
  add_library(${target}_hopper OBJECT ${source})
  set_target_properties(${target}_hopper PROPERTIES CUDA_ARCHITECTURES 90a-real)
  target_link_libraries(${target}_hopper PRIVATE covey_flags)
  target_sources(${target} ${scope} $<TARGET_OBJECTS:${target}_hopper>)
  add_dependencies(${target} ${target}_hopper)
endfunction()
