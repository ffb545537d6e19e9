find_package(Boost REQUIRED COMPONENTS context)

# An emulated GPU and CUDA runtime. It needs no CUDA toolkit.
add_library(covey_simt STATIC
  model/async_copies.cpp
  model/block.cpp
  model/collectives.cpp
  model/control.cpp
  model/copies.cpp
  model/devices.cpp
  model/graphs.cpp
  model/launch.cpp
  model/matrix_instructions.cpp
  model/memory.cpp
  model/races.cpp
  model/report.cpp
  model/streams.cpp
  model/tensor_arithmetic.cpp
  model/trace.cpp
  model/trace_hooks.cpp
  model/traffic.cpp
  model/warpgroups.cpp)
target_include_directories(covey_simt INTERFACE include)
target_link_libraries(covey_simt PUBLIC covey_flags PRIVATE Boost::context ${CMAKE_DL_LIBS})
set_source_files_properties(model/matrix_instructions.cpp model/tensor_arithmetic.cpp
  model/warpgroups.cpp PROPERTIES COMPILE_OPTIONS -O3)

# covey_add_emulated_library(NAME SOURCES ... [TRACED]): a static library of .cu and .cpp files,
# compiled by the C++ compiler to run on the emulated GPU. TRACED checks and counts every access;
# all the kernels of one program must be traced, or none.
function(covey_add_emulated_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "TRACED" "" "SOURCES")
  add_library(${name} STATIC ${ARG_SOURCES})
  # This holds for the whole calling directory, so targets for nvcc belong in another.
  list(FILTER ARG_SOURCES INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${ARG_SOURCES} PROPERTIES
    LANGUAGE CXX COMPILE_OPTIONS "-include;cuda_runtime.h")
  # First in the path, so that the harness's headers hide the product's of the same name.
  target_include_directories(${name} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/tests/simt/include)
  target_link_libraries(${name} PUBLIC covey_simt)
  # With DWARF 5, addr2line 2.40 names the wrong file in reports.
  target_compile_options(${name} PRIVATE -O1 -gdwarf-4 -g1 -fno-strict-aliasing -Wno-unknown-pragmas)
  if(ARG_TRACED)
    # Scalar replacement would split a 16-byte access in four.
    target_compile_options(${name} PRIVATE -fno-sanitize=all -fsanitize=thread -fno-tree-sra
      --param=tsan-instrument-func-entry-exit=0)
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # flags that only g++ knows
  endif()
  if(ARG_TRACED OR NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    target_compile_options(${name} PRIVATE -fsanitize=alignment -fsanitize-undefined-trap-on-error)
  endif()
endfunction()

add_subdirectory(probe)

covey_add_emulated_library(covey_simt_readings
  SOURCES probe/readings.cu probe/replay.cpp probe/warpgroup_readings.cu)
target_link_libraries(covey_simt_readings PUBLIC covey_probe_parts)
add_executable(covey_probe_emulated $<TARGET_OBJECTS:covey_probe_main>)
add_executable(covey_probe_replay probe/replay_main.cpp)
target_link_libraries(covey_probe_emulated PRIVATE covey_simt_readings)
target_link_libraries(covey_probe_replay PRIVATE covey_simt_readings)

file(GLOB records probe/records/*.txt)
foreach(record IN LISTS records)
  cmake_path(GET record STEM card)
  add_test(NAME covey_probe_${card} COMMAND covey_probe_replay ${record})
endforeach()

# The harness's own tests.
add_library(covey_simt_planted_test OBJECT checks/planted_test.cpp)
target_link_libraries(covey_simt_planted_test PRIVATE covey_flags GTest::gtest)
target_compile_options(covey_simt_planted_test PRIVATE -O0)

covey_add_emulated_library(covey_simt_kernels SOURCES kernels/planted.cu kernels/samples.cu)
covey_add_test(covey_simt_tests
  SOURCES checks/instructions_test.cpp checks/runtime_test.cpp
  LIBRARIES covey_simt_planted_test covey_simt_kernels covey_simt_readings)

covey_add_emulated_library(covey_simt_kernels_traced TRACED
  SOURCES kernels/planted.cu kernels/samples.cu)
covey_add_test(covey_simt_traced_tests
  SOURCES checks/traffic_test.cpp
  LIBRARIES covey_simt_planted_test covey_simt_kernels_traced)
set_source_files_properties(checks/instructions_test.cpp checks/runtime_test.cpp
  checks/traffic_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
