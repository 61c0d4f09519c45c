find_package(GTest CONFIG REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

# Test code compiles several times faster without optimisation. The library under test keeps its own.
set(unoptimized -O0)

# GoogleTest's header, precompiled once for every test program.
file(CONFIGURE OUTPUT precompiled.cc CONTENT "")
add_library(ladder_test_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cc)
target_link_libraries(ladder_test_header PRIVATE GTest::gtest Threads::Threads)
target_compile_options(ladder_test_header PRIVATE ${unoptimized})
target_precompile_headers(ladder_test_header PRIVATE
  <gtest/gtest.h> <algorithm> <chrono> <filesystem> <fstream> <random> <thread>)

# ladder_add_test(NAME SOURCES file... [LIBRARIES target...] [OPTIMIZED] [LABEL label])
#
# A GoogleTest program that can include from lib/ and tests/. Each case runs in a process of its
# own, beside others. OPTIMIZED is for a program whose own code takes most of its running time.
function(ladder_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMIZED" "LABEL" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE
    ${arg_LIBRARIES} ladder::ladder GTest::gtest_main Threads::Threads)
  if(NOT arg_OPTIMIZED)
    target_compile_options(${name} PRIVATE ${unoptimized})
    target_precompile_headers(${name} REUSE_FROM ladder_test_header)
  endif()
  if(arg_LABEL)
    set(label PROPERTIES LABELS ${arg_LABEL})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       ${label})
endfunction()

# Writes every C++ block of docs/NAME.md, one after another, to NAME.inc in the build folder.
function(ladder_extract_recipes name)
  set(page ${PROJECT_SOURCE_DIR}/docs/${name}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} recipes)
  string(REGEX REPLACE "```cpp\n([^`]*)```" "*/\n\\1/*" recipes "/*${recipes}*/\n")
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${recipes}" @ONLY)
endfunction()

add_subdirectory(support)
add_subdirectory(crash)
add_subdirectory(engine)
add_subdirectory(fixtures)
add_subdirectory(dump)
add_subdirectory(fuzz)
add_subdirectory(check)
add_subdirectory(features)
add_subdirectory(live)
add_subdirectory(replica)
add_subdirectory(layers)
add_subdirectory(kill)
if(LADDER_BUILD_REPLICA)
  add_subdirectory(release)
endif()
if(LADDER_BUILD_TOOLS)
  add_subdirectory(service)
  add_subdirectory(cli)
  add_subdirectory(resp)
endif()
if(LADDER_BUILD_DEMO)
  add_subdirectory(demo)
endif()
if(LADDER_INSTALL)
  add_subdirectory(package)
endif()
