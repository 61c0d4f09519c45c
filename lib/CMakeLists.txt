# RocksDB matches only its own major version, so asking for one would hide a newer build.
find_package(RocksDB CONFIG REQUIRED)
if(RocksDB_VERSION VERSION_LESS 7.8)
  message(FATAL_ERROR "Ladder needs RocksDB 7.8 or later, and found ${RocksDB_VERSION}")
endif()
if(RocksDB_VERSION VERSION_GREATER_EQUAL 8.0 AND RocksDB_VERSION VERSION_LESS 8.7)
  message(FATAL_ERROR "RocksDB 8.0 to 8.6 can lose data in a compaction that fails to read a file. "
                      "Use 7.8 to 7.10, or 8.7 or later; found ${RocksDB_VERSION}")
endif()
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS serialization)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(patterns base format storage tree engine board command features maintenance api)
list(TRANSFORM patterns APPEND "/*.cc")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
add_library(ladder ${sources})
add_library(ladder::ladder ALIAS ladder)

target_compile_features(ladder PUBLIC cxx_std_20)
target_compile_definitions(ladder PRIVATE LADDER_VERSION="${PROJECT_VERSION}")
target_include_directories(ladder
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ladder SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(ladder
  PRIVATE RocksDB::rocksdb-shared Boost::serialization Threads::Threads)
# Position-independent, so that it can go into a game engine's plug-in, and yet inlined as if not.
target_compile_options(ladder PRIVATE -fno-semantic-interposition)
set_target_properties(ladder PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
