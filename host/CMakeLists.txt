# Everything below the front ends except the CUDA back end, so that tests can link either the real
# one or the same sources on the CPU harness.
add_library(covey_core STATIC
  api/devices.cpp
  api/fit.cpp
  api/model_checks.cpp
  api/predict.cpp
  engine/arithmetic.cpp
  engine/checks.cpp
  engine/device_choice.cpp
  engine/engine.cpp
  engine/excerpt.cpp
  engine/gpu_matrix.cpp
  engine/prepared_rows.cpp
  engine/scaling.cpp
  engine/statistics.cpp
  methods/common_options.cpp
  methods/descent.cpp
  methods/fuzziness.cpp
  methods/fuzzy.cpp
  methods/kmeans.cpp
  methods/literal_efcm.cpp
  methods/lloyd.cpp
  methods/matching.cpp
  methods/minibatch.cpp
  methods/parallel_seeding.cpp
  methods/partition.cpp
  methods/polish.cpp
  methods/population.cpp
  methods/population_options.cpp
  methods/refill.cpp
  methods/sampling.cpp
  methods/scorer.cpp
  methods/search.cpp
  methods/searches.cpp
  methods/seeding.cpp
  methods/soft_result.cpp
  methods/spread.cpp
  methods/starts.cpp
  methods/tiles.cpp
  methods/train_rows.cpp)
target_link_libraries(covey_core PUBLIC covey_flags covey_kernels)
set_source_files_properties(engine/statistics.cpp methods/partition.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

add_subdirectory(io)
add_subdirectory(output)
add_subdirectory(options)
add_subdirectory(run)
add_subdirectory(cli)
