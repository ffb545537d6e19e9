add_library(covey_cuda OBJECT without_cuda.cpp)
target_link_libraries(covey_cuda PUBLIC covey_flags)
