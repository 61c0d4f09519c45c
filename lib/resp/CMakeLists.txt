find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(ladder_resp
  ../net/listener.cc
  combine_commands.cc
  command.cc
  connection.cc
  connection_commands.cc
  destination.cc
  executor.cc
  glob.cc
  info_commands.cc
  inspector.cc
  key_commands.cc
  keyspace.cc
  ladder_commands.cc
  member_commands.cc
  numbers.cc
  plan.cc
  range_commands.cc
  reply.cc
  request_parser.cc
  scale.cc
  scan_commands.cc
  selection.cc
  server.cc
  update_commands.cc)
add_library(ladder::resp ALIAS ladder_resp)

target_include_directories(ladder_resp PRIVATE ${PROJECT_SOURCE_DIR}/lib)
# An Inspector runs the `ladder` command's own code.
target_link_libraries(ladder_resp
  PUBLIC ladder::ladder
  PRIVATE ladder_commands Threads::Threads $<BUILD_INTERFACE:Boost::headers>)
target_compile_options(ladder_resp PRIVATE -fno-semantic-interposition)
set_target_properties(ladder_resp PROPERTIES
  EXPORT_NAME resp
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
