find_package(Eigen3 REQUIRED NO_MODULE)

# The page's own script and style become string literals.
set(script)
foreach(name common fit choice sweep bench start)
  file(READ page/${name}.js part)
  string(APPEND script "${part}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name}.js)
endforeach()
file(READ page/style.css style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/style.css)
configure_file(assets.cpp.in assets.cpp @ONLY)

# Plotly's JavaScript comes from the Python package of that name.
if(NOT Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.10 COMPONENTS Interpreter)
set(embed ${CMAKE_CURRENT_SOURCE_DIR}/embed_plotly.py)
set(plotly)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} ${embed} --where
                  OUTPUT_VARIABLE plotly OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(plotly)
  add_custom_command(OUTPUT plotly.cpp DEPENDS ${embed} ${plotly} VERBATIM
                     COMMAND ${Python_EXECUTABLE} ${embed} plotly.cpp)
  set(plotly_source ${CMAKE_CURRENT_BINARY_DIR}/plotly.cpp)
else()
  message(WARNING "covey: building without report.html, since the Python package plotly was not "
                  "found. To fix: run scripts/setup, or pip install plotly and configure again.")
  set(plotly_source ${CMAKE_CURRENT_BINARY_DIR}/without_plotly.cpp)
  file(CONFIGURE OUTPUT ${plotly_source} CONTENT
       "#include \"host/report/assets.hpp\"\nconst std::string_view covey::packed_plotly;\n")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(covey_report STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp ${plotly_source})
target_link_libraries(covey_report PUBLIC covey_run PRIVATE Eigen3::Eigen)
# The JSON library is slow to optimise.
set_source_files_properties(fit_figures.cpp report_folder.cpp report_page.cpp
  PROPERTIES COMPILE_OPTIONS -O1)
