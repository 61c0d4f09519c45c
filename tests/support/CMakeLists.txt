find_package(Boost CONFIG REQUIRED)

add_library(ladder_test_support STATIC model.cc stores.cc)
target_include_directories(ladder_test_support
  PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ladder_test_support PUBLIC ladder::ladder Boost::headers)
target_compile_options(ladder_test_support PRIVATE -O1)
