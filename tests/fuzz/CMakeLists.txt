# Always compiled, so that it cannot rot; linked only where libFuzzer supplies main.
add_library(covey_fuzz_entry OBJECT fuzz.cpp)
target_link_libraries(covey_fuzz_entry PUBLIC covey_options covey_output)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  add_executable(covey_fuzz)
  target_link_libraries(covey_fuzz PRIVATE covey_fuzz_entry covey_cuda -fsanitize=fuzzer)
endif()
