# The package on the emulated GPU. Its file also holds the module that puts arrays there.
if(TARGET covey_bindings)
  covey_add_package(covey_python_emulated ${PROJECT_BINARY_DIR}/python-emulated covey_cuda_emulated)
  set_target_properties(covey_python_emulated PROPERTIES
    SUFFIX .so LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,covey_cuda_emulated")
  target_sources(covey_python_emulated PRIVATE emulated_gpu.cpp)
  target_include_directories(covey_python_emulated SYSTEM BEFORE PRIVATE ../../simt/include)
  # The harness reports places as offsets from this symbol, which only programs have.
  target_link_options(covey_python_emulated PRIVATE LINKER:--defsym=__executable_start=0)
endif()
