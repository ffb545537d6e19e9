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
add_subdirectory(host/io)
add_subdirectory(host/options)
add_subdirectory(host/cli)
