add_library(covey_options STATIC
  binder.cpp
  config.cpp
  config_file.cpp
  config_json.cpp
  methods.cpp
  option_table.cpp
  plans.cpp
  usage.cpp
  value.cpp
  words.cpp)
target_link_libraries(covey_options PUBLIC covey_core nlohmann_json::nlohmann_json)
# None of this is hot, and the JSON library is slow to optimise.
target_compile_options(covey_options PRIVATE -O1)
