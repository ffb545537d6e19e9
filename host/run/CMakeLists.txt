find_package(Boost REQUIRED)

# Whole commands, from a config to its files, for every front end. Link a CUDA back end beside it.
add_library(covey_run STATIC
  bench.cpp
  blobs.cpp
  dominance.cpp
  generate.cpp
  run.cpp)
target_link_libraries(covey_run PUBLIC covey_options covey_output PRIVATE Boost::headers)
