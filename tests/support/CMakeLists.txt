find_package(Boost CONFIG REQUIRED)
find_package(RocksDB CONFIG REQUIRED)

add_library(ladder_test_support STATIC model.cc stores.cc version_1.cc)
target_include_directories(ladder_test_support
  PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ladder_test_support PUBLIC ladder::ladder Boost::headers
                      PRIVATE RocksDB::rocksdb-shared)
target_compile_options(ladder_test_support PRIVATE -O1)
