# Makes every target at or below `directory` compile each of its folders as one translation unit.
# Headers are most of what the compiler and clang-tidy spend on a file, and this reads them once a
# folder. In return, file-local names must be unique within a folder. Each folder of lib/ counts
# together with those below it.
function(ladder_merge_sources directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cc$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory} NORMALIZE)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(REGEX REPLACE "^(lib/[^/]+)/.*" "\\1" folder ${folder})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${group})
    endforeach()
  endforeach()

  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    ladder_merge_sources(${child})
  endforeach()
endfunction()

# For a build without that, in which each file must include all that it needs of Ladder's. Only the
# system's headers are read ahead.
function(ladder_precompile_system_headers target)
  if(TARGET ${target})
    target_precompile_headers(${target} PRIVATE
      <algorithm> <any> <atomic> <chrono> <condition_variable> <filesystem> <fstream> <functional> <future>
      <map> <memory_resource> <optional> <random> <set> <span> <sstream> <thread> <variant> ${ARGN})
  endif()
endfunction()
