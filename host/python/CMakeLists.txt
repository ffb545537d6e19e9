# The Python package. In the build tree it is importable with PYTHONPATH=build/python.
if(NOT Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND AND SKBUILD)
  message(FATAL_ERROR "covey: the Python package needs nanobind and Python's headers (python3-dev)")
elseif(NOT nanobind_FOUND)
  message(STATUS "covey: building without the Python package, since nanobind was not found")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(covey_bindings OBJECT ${sources})
nanobind_build_library(nanobind-static AS_SYSINCLUDE)
target_link_libraries(covey_bindings PUBLIC covey_command nanobind-static)
set_target_properties(covey_bindings PROPERTIES CXX_VISIBILITY_PRESET hidden)

# covey_add_package(TARGET FOLDER BACK_END): the extension beside links to the Python sources.
function(covey_add_package target folder back_end)
  add_library(${target} MODULE)
  target_link_libraries(${target} PRIVATE covey_bindings ${back_end})
  # Otherwise our CUDA runtime and that of another package could take each other's place.
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME _core PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder}/covey)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/covey/*.*)
  file(MAKE_DIRECTORY ${folder}/covey)
  foreach(source IN LISTS sources)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${folder}/covey/${name} SYMBOLIC)
  endforeach()
endfunction()

covey_add_package(covey_python ${PROJECT_BINARY_DIR}/python covey_cuda)
nanobind_extension(covey_python)
install(TARGETS covey_python DESTINATION covey COMPONENT python EXCLUDE_FROM_ALL)
