file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(covey_options STATIC ${sources})
target_link_libraries(covey_options PUBLIC covey_core covey_io nlohmann_json::nlohmann_json)
# None of this is hot, and the JSON library is slow to optimise.
target_compile_options(covey_options PRIVATE -O1)
