find_package(Boost 1.74 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(ladder_c SHARED ${sources})
add_library(ladder::c ALIAS ladder_c)

target_include_directories(ladder_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(ladder_c PRIVATE ladder::ladder ladder::resp ladder::replica Boost::headers)
target_compile_options(ladder_c PRIVATE -fno-semantic-interposition)
# It is never unloaded, because the stores' threads run its code.
target_link_options(ladder_c PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(ladder_c PROPERTIES
  EXPORT_NAME c
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  SOVERSION 1)

# Beside the library, for programs that use it from the build folder.
file(RELATIVE_PATH pc_to_headers ${PROJECT_BINARY_DIR}/lib ${PROJECT_SOURCE_DIR}/include)
set(pc_to_library .)
configure_file(${PROJECT_SOURCE_DIR}/cmake/ladder-c.pc.in ${PROJECT_BINARY_DIR}/lib/ladder-c.pc @ONLY)
