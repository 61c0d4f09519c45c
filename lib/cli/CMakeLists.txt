find_package(CLI11 CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_path(HIREDIS_INCLUDE_DIR hiredis/hiredis.h REQUIRED)
find_library(HIREDIS_LIBRARY hiredis REQUIRED)
find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)

# The command line is a library because an Inspector runs it inside a game server.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/inspector\\.cc$")
add_library(ladder_commands STATIC ${sources})
target_include_directories(ladder_commands SYSTEM
  PUBLIC $<BUILD_INTERFACE:${LIBCSV_INCLUDE_DIR}> PRIVATE ${HIREDIS_INCLUDE_DIR})
target_link_libraries(ladder_commands
  PUBLIC ladder_service
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:Iconv::Iconv>
          ${HIREDIS_LIBRARY} ${LIBCSV_LIBRARY})
# A game server may have another version of CLI11, whose inline functions would replace these.
target_compile_definitions(ladder_commands PRIVATE CLI=LadderCli11)
set_target_properties(ladder_commands PROPERTIES POSITION_INDEPENDENT_CODE ON)
