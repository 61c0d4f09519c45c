# Which folder may include which. A row names a folder, then the folders whose headers it may
# include. It may also include its own, and whatever those folders may. No feature knows another.
set(ladder_layers
  "include"
  "lib/base         include"
  "lib/format       lib/base"
  "lib/storage      lib/format"
  "lib/tree         lib/format"
  "lib/engine       lib/storage lib/tree"
  "lib/board        lib/engine"
  "lib/command      lib/board"
  "lib/features     lib/command"
  "lib/maintenance  lib/board"
  "lib/api          lib/features lib/maintenance"
  "lib/service      lib/base"
  "lib/net          lib/base"
  "lib/replica      lib/base"
  "lib/supervisor   lib/service lib/net"
  "lib/resp         lib/supervisor"
  "lib/http         lib/supervisor"
  "lib/cli          lib/service lib/net"
  "lib/c            lib/resp"
  "lib/bindings     include"
  "tools            lib/api lib/cli lib/resp lib/replica"
  "bench            tools")

# Makes every build of the library first check the includes of the files in these folders.
function(ladder_check_layers)
  string(MAKE_C_IDENTIFIER "ladder_layers_${ARGV0}" target)
  add_custom_target(${target}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFOLDERS=${ARGN}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Checking the layers" VERBATIM)
  add_dependencies(ladder ${target})
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

# The check itself: cmake -DROOT=FOLDER "-DFOLDERS=lib;tools" -P Layers.cmake
cmake_minimum_required(VERSION 3.22)

foreach(row IN LISTS ladder_layers)
  separate_arguments(row)
  list(POP_FRONT row layer)
  set(allowed_${layer} ${layer})
  foreach(lower IN LISTS row)
    list(APPEND allowed_${layer} ${allowed_${lower}})
  endforeach()
endforeach()

function(find_layer path result)
  string(REGEX MATCH "^(lib/)?[^/]+" layer ${path})
  set(${result} ${layer} PARENT_SCOPE)
endfunction()

# Gives the header's path from the root, or nothing if it is not the project's.
function(find_header name including_file result)
  cmake_path(GET including_file PARENT_PATH own_folder)
  set(${result} "" PARENT_SCOPE)
  foreach(folder ${own_folder} include lib tools bench tests .)
    cmake_path(SET path NORMALIZE ${folder}/${name})
    if(EXISTS ${ROOT}/${path} AND NOT IS_DIRECTORY ${ROOT}/${path})
      set(${result} ${path} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

set(problems "")
set(directive "^[ \t]*#[ \t]*include[ \t]*[\"<]([^\">]+)[\">]")
foreach(folder IN LISTS FOLDERS)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.h ${ROOT}/${folder}/*.cc)
  foreach(file IN LISTS files)
    find_layer(${file} layer)
    if(NOT DEFINED allowed_${layer})
      string(APPEND problems "  ${file}: ${layer} is not a layer\n")
      continue()
    endif()
    file(STRINGS ${ROOT}/${file} lines REGEX "${directive}")
    foreach(line IN LISTS lines)
      if(NOT line MATCHES "${directive}")
        continue()  # The rest of a comment that has a semicolon.
      endif()
      find_header(${CMAKE_MATCH_1} ${file} header)
      if(header)
        find_layer(${header} used)
        string(REGEX MATCH "^lib/features/[^/]+/" own_feature ${file})
        string(REGEX MATCH "^lib/features/[^/]+/" used_feature ${header})
        if(NOT used IN_LIST allowed_${layer})
          string(APPEND problems "  ${file}: ${layer} may not include ${header}\n")
        elseif(own_feature AND used_feature AND NOT own_feature STREQUAL used_feature)
          string(APPEND problems "  ${file}: a feature may not include ${header}\n")
        endif()
      endif()
    endforeach()
  endforeach()
endforeach()
if(problems)
  message(FATAL_ERROR "These files break the rules in cmake/Layers.cmake:\n${problems}")
endif()
