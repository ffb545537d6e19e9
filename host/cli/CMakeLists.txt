# A library, since the Python package holds the command too.
add_library(covey_command STATIC
  arguments.cpp
  commands.cpp
  detection_summary.cpp
  program.cpp
  progress_bar.cpp
  score_summary.cpp
  signals.cpp
  summary.cpp)
target_link_libraries(covey_command PUBLIC covey_sweep PRIVATE CLI11::CLI11)
# None of this is hot, and CLI11 is slow to optimise.
target_compile_options(covey_command PRIVATE -O1)

add_executable(covey_cli main.cpp)
set_target_properties(covey_cli PROPERTIES OUTPUT_NAME covey)
target_link_libraries(covey_cli PRIVATE covey_command covey_cuda)
install(TARGETS covey_cli)
