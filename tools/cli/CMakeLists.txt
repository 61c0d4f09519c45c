find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_path(HIREDIS_INCLUDE_DIR hiredis/hiredis.h REQUIRED)
find_library(HIREDIS_LIBRARY hiredis REQUIRED)
find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

# Everything but main() and serve, so that a test or a game server can run commands in its own process.
add_library(ladder_commands STATIC
  board_flags.cc
  command.cc
  inspection.cc
  output.cc
  parser.cc
  run.cc
  schedule_flags.cc
  session.cc
  standings.cc
  text.cc
  commands/boards.cc
  commands/checks.cc
  commands/copies.cc
  commands/import.cc
  commands/moderation.cc
  commands/reads.cc
  commands/seasons.cc
  commands/votes.cc
  commands/writes.cc
  import/column_survey.cc
  import/csv_reader.cc
  import/importer.cc
  import/input.cc
  import/layout.cc
  import/numbers.cc
  import/row_parser.cc
  live/channel.cc
  live/guest.cc
  live/host.cc
  redis/migration.cc
  redis/source.cc)
target_include_directories(ladder_commands
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools> PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(ladder_commands SYSTEM
  PUBLIC $<BUILD_INTERFACE:${LIBCSV_INCLUDE_DIR}> PRIVATE ${HIREDIS_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(ladder_commands
  PUBLIC ladder::ladder
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:Iconv::Iconv> ${HIREDIS_LIBRARY} ${LIBCSV_LIBRARY} ${UTF8PROC_LIBRARY})
# A game server may have another version of CLI11, whose inline functions would replace these.
target_compile_definitions(ladder_commands PRIVATE CLI=LadderCli11)
set_target_properties(ladder_commands PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(LADDER_BUILD_TOOLS)
  add_executable(ladder_cli main.cc serve.cc)
  set_target_properties(ladder_cli PROPERTIES OUTPUT_NAME ladder)
  target_link_libraries(ladder_cli PRIVATE ladder::resp ladder_commands)
  if(LADDER_BUILD_REPLICA)
    target_sources(ladder_cli PRIVATE serve_replica.cc)
    target_compile_definitions(ladder_cli PRIVATE LADDER_WITH_REPLICA)
    target_link_libraries(ladder_cli PRIVATE ladder::replica)
  endif()
  if(LADDER_INSTALL)
    install(TARGETS ladder_cli)
  endif()
endif()
