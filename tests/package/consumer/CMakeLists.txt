cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(DEFINED ENV{LADDER_URL})
  include(FetchContent)
  FetchContent_Declare(ladder GIT_REPOSITORY $ENV{LADDER_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ladder)
else()
  find_package(ladder CONFIG REQUIRED)
endif()

# The target brings C++20 with it.
add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE ladder::ladder)
target_compile_options(consumer PRIVATE -fno-exceptions -fno-rtti -Wall -Wextra -Werror)

if(TARGET ladder::resp)
  add_executable(server server.cc)
  target_link_libraries(server PRIVATE ladder::resp)
  target_compile_options(server PRIVATE -fno-exceptions -fno-rtti -Wall -Wextra -Werror)
endif()

if(TARGET ladder::replica)
  add_executable(replica replica.cc)
  target_link_libraries(replica PRIVATE ladder::replica)
  target_compile_options(replica PRIVATE -fno-exceptions -fno-rtti -Wall -Wextra -Werror)
endif()
