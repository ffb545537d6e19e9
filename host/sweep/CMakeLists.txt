find_package(Boost REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(covey_sweep STATIC ${sources})
target_link_libraries(covey_sweep PUBLIC covey_report PRIVATE Boost::headers)
target_include_directories(covey_sweep SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Only the hash is hot, and the JSON library is slow to optimise.
list(FILTER sources EXCLUDE REGEX digest)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1)
