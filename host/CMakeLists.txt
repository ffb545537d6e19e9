# Everything below the front ends except the CUDA back end, so that tests can link either the real
# one or the same sources on the CPU harness.
add_library(covey_core STATIC)
target_link_libraries(covey_core PUBLIC covey_flags covey_kernels)

add_subdirectory(io)
add_subdirectory(options)
add_subdirectory(cli)
