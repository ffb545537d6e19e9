add_library(covey_io STATIC
  arff.cpp
  array_table.cpp
  cells.cpp
  collectors.cpp
  column_profile.cpp
  dataset.cpp
  delimited.cpp
  delimited_splitter.cpp
  documents.cpp
  features.cpp
  header_finder.cpp
  image.cpp
  image_table.cpp
  indexed_columns.cpp
  input_file.cpp
  libsvm.cpp
  names.cpp
  npy.cpp
  parquet.cpp
  picture.cpp
  pixel_features.cpp
  plan.cpp
  read_pass.cpp
  source.cpp
  sparse_table.cpp
  stop_words.cpp
  term_counts.cpp
  text_folder.cpp
  text_sample.cpp
  text_table.cpp
  tokenizer.cpp)
target_compile_options(covey_io PRIVATE -fopenmp-simd)
target_link_libraries(covey_io PUBLIC covey_core
  PRIVATE FastFloat::fast_float JPEG::JPEG PNG::PNG ZLIB::ZLIB ${UTF8PROC_LIBRARY})
