# Everything below the front ends except the CUDA back end, so that tests can link either the real
# one or the same sources on the CPU harness.
add_library(covey_core STATIC
  api/devices.cpp
  api/fit.cpp
  api/predict.cpp
  engine/arithmetic.cpp
  engine/checks.cpp
  engine/device_choice.cpp
  engine/engine.cpp
  engine/prepared_rows.cpp
  engine/scaling.cpp
  engine/statistics.cpp
  methods/kmeans.cpp
  methods/lloyd.cpp
  methods/partition.cpp
  methods/refill.cpp
  methods/seeding.cpp
  methods/spread.cpp)
target_link_libraries(covey_core PUBLIC covey_flags covey_kernels)

add_subdirectory(io)
add_subdirectory(output)
add_subdirectory(options)
add_subdirectory(run)
add_subdirectory(cli)
