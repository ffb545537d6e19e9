file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp reference/*.cpp)
add_library(covey_kernels OBJECT ${sources})
file(GLOB hot cpu/bounds.cpp cpu/screen.cpp cpu/simd*.cpp cpu/sum_deltas.cpp)
list(FILTER hot EXCLUDE REGEX "simd_steps")
set_source_files_properties(${hot}  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_link_libraries(covey_kernels PUBLIC covey_flags TBB::tbb hwy::hwy)

add_subdirectory(cuda)
