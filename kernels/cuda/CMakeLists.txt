# What the test harness compiles too, and the two files that it stands in for.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
set(library_wrappers blas.cpp scan.cu)
list(REMOVE_ITEM sources ${library_wrappers} without_cuda.cpp)

if(COVEY_HAS_CUDA)
  set(for_every_card ${sources} ${library_wrappers})
  list(REMOVE_ITEM for_every_card warpgroup_screen.cu)
  add_library(covey_cuda OBJECT ${for_every_card})
  covey_add_hopper_source(covey_cuda INTERFACE warpgroup_screen.cu)
  target_compile_definitions(covey_cuda PRIVATE
    COVEY_OLDEST_ARCHITECTURE=${COVEY_OLDEST_ARCHITECTURE}
    COVEY_OLDEST_TENSOR_ARCHITECTURE=${COVEY_OLDEST_TENSOR_ARCHITECTURE})
  target_link_libraries(covey_cuda PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  add_library(covey_cuda OBJECT without_cuda.cpp)
endif()
target_link_libraries(covey_cuda PUBLIC covey_flags)

list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(TARGET covey_cuda PROPERTY COVEY_PORTABLE_SOURCES ${sources})
