add_executable(covey_cli
  arguments.cpp
  commands.cpp
  main.cpp
  progress_bar.cpp
  signals.cpp
  summary.cpp)
set_target_properties(covey_cli PROPERTIES OUTPUT_NAME covey)
target_link_libraries(covey_cli PRIVATE covey_run covey_cuda CLI11::CLI11)
# None of this is hot, and CLI11 is slow to optimise.
target_compile_options(covey_cli PRIVATE -O1)
install(TARGETS covey_cli)
