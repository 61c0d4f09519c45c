find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# ladder/resp.h also declares the Inspector. It is the only part that needs the command line.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(ladder_resp ${sources} ../cli/admin/inspector.cc ../net/listener.cc)
add_library(ladder::resp ALIAS ladder_resp)

target_include_directories(ladder_resp PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(ladder_resp
  PUBLIC ladder::ladder
  PRIVATE ladder_service ladder_commands Threads::Threads $<BUILD_INTERFACE:Boost::headers>)
target_compile_options(ladder_resp PRIVATE -fno-semantic-interposition)
set_target_properties(ladder_resp PROPERTIES
  EXPORT_NAME resp
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
