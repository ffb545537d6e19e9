# Everything below the front ends except the CUDA back end, so that tests can link either the real
# one or the same sources on the CPU harness.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.cpp engine/*.cpp methods/*.cpp)
add_library(covey_core STATIC ${sources})
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(covey_core PUBLIC covey_flags covey_kernels PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
set_source_files_properties(engine/statistics.cpp methods/partition.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

add_subdirectory(io)
add_subdirectory(output)
add_subdirectory(options)
add_subdirectory(run)
add_subdirectory(report)
add_subdirectory(sweep)
add_subdirectory(cli)
