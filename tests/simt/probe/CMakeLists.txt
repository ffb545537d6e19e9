add_library(covey_probe_parts STATIC mma_inputs.cpp record.cpp)
add_library(covey_probe_main OBJECT probe_main.cpp)
target_link_libraries(covey_probe_parts PUBLIC covey_flags)
target_link_libraries(covey_probe_main PUBLIC covey_flags)

# The programs for a real card.
if(COVEY_HAS_CUDA)
  add_executable(covey_probe readings.cu)
  covey_add_hopper_source(covey_probe PRIVATE warpgroup_readings.cu)
  add_executable(covey_planted planted_main.cpp ../kernels/planted.cu)
  target_link_libraries(covey_probe PRIVATE covey_probe_main covey_probe_parts CUDA::cudart_static)
  target_link_libraries(covey_planted PRIVATE covey_flags CUDA::cudart_static)
endif()
