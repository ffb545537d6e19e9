# The installed library is shared and holds its CUDA runtime, so its users need only its headers.
add_library(covey_library SHARED $<TARGET_OBJECTS:covey_core>)
add_library(covey::covey ALIAS covey_library)
set_target_properties(covey_library PROPERTIES
  OUTPUT_NAME covey EXPORT_NAME covey
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(covey_library PRIVATE covey_core covey_cuda)
target_compile_features(covey_library PUBLIC cxx_std_20)
target_include_directories(covey_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/covey)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(coveyConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS covey_library EXPORT covey)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/covey TYPE INCLUDE)
install(EXPORT covey NAMESPACE covey:: FILE coveyConfig.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/coveyConfigVersion.cmake DESTINATION ${package_dir})
