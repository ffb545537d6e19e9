find_package(ZLIB REQUIRED)

add_library(covey_output STATIC
  cells.cpp
  cluster_files.cpp
  model_file.cpp
  output_file.cpp
  output_folder.cpp
  report.cpp
  row_files.cpp
  staging.cpp)
target_link_libraries(covey_output PUBLIC covey_io nlohmann_json::nlohmann_json PRIVATE ZLIB::ZLIB)
target_compile_definitions(covey_output PUBLIC COVEY_VERSION="${PROJECT_VERSION}")
# The JSON library is slow to optimise.
set_source_files_properties(report.cpp PROPERTIES COMPILE_OPTIONS -O1)
