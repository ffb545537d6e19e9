add_library(covey_io STATIC
  npy.cpp)
target_link_libraries(covey_io PUBLIC covey_core)
