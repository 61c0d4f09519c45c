find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

# Everything but main(), so that tests can run commands in their own process.
add_library(ladder_commands STATIC
  board_flags.cc
  command.cc
  inspection.cc
  output.cc
  parser.cc
  run.cc
  session.cc
  standings.cc
  text.cc
  commands/boards.cc
  commands/checks.cc
  commands/copies.cc
  commands/import.cc
  commands/reads.cc
  commands/writes.cc
  import/column_survey.cc
  import/csv_reader.cc
  import/importer.cc
  import/input.cc
  import/layout.cc
  import/numbers.cc
  import/row_parser.cc)
target_include_directories(ladder_commands PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(ladder_commands SYSTEM
  PUBLIC ${LIBCSV_INCLUDE_DIR} PRIVATE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(ladder_commands
  PUBLIC ladder::ladder
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Iconv::Iconv ${LIBCSV_LIBRARY}
          ${UTF8PROC_LIBRARY})

add_executable(ladder_cli main.cc)
set_target_properties(ladder_cli PROPERTIES OUTPUT_NAME ladder)
target_link_libraries(ladder_cli PRIVATE ladder_commands)

if(LADDER_INSTALL)
  install(TARGETS ladder_cli)
endif()
