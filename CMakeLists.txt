cmake_minimum_required(VERSION 3.22)
project(ladder VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "An embedded, persistent leaderboard engine")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(LADDER_BUILD_TOOLS "Build the ladder command and the demo" ${PROJECT_IS_TOP_LEVEL})
option(LADDER_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(lib)
