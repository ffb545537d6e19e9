add_library(covey_bench SHARED shim.cpp)
target_link_libraries(covey_bench PRIVATE covey_core covey_cuda)
set_target_properties(covey_bench PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
