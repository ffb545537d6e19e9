find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(covey_output STATIC ${sources})
target_link_libraries(covey_output PUBLIC covey_io nlohmann_json::nlohmann_json PRIVATE ZLIB::ZLIB)
target_compile_definitions(covey_output PUBLIC COVEY_VERSION="${PROJECT_VERSION}")
# The JSON library is slow to optimise.
set_source_files_properties(report.cpp PROPERTIES COMPILE_OPTIONS -O1)
