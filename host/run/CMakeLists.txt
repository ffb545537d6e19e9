find_package(Boost REQUIRED)

# Whole commands, from a config to its files, for every front end. Link a CUDA back end beside it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(covey_run STATIC ${sources})
target_link_libraries(covey_run PUBLIC covey_options covey_output PRIVATE Boost::headers)
