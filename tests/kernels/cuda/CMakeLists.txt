# The CUDA back end's own sources on the emulated GPU, whether or not there is an nvcc.
get_property(sources TARGET covey_cuda PROPERTY COVEY_PORTABLE_SOURCES)
covey_add_emulated_library(covey_cuda_emulated SOURCES ${sources} library_stand_ins.cpp)
target_compile_definitions(covey_cuda_emulated PRIVATE
  COVEY_OLDEST_ARCHITECTURE=75 COVEY_OLDEST_TENSOR_ARCHITECTURE=80)
target_link_libraries(covey_cuda_emulated PUBLIC covey_core)

covey_add_test(covey_tests LIBRARIES covey_suites covey_cuda_emulated)
