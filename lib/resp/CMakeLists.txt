find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_path(LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.1 REQUIRED)
find_library(CRYPT_LIBRARY crypt REQUIRED)
find_library(LUA_LIBRARY lua5.1 REQUIRED)
find_library(LUA_CJSON_LIBRARY lua5.1-cjson REQUIRED)

# The one library for serving: RESP, HTTP and what they share. It also has the Inspector, which is
# the only part that needs the command line.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc ../http/*.cc ../net/*.cc ../supervisor/*.cc)
add_library(ladder_resp ${sources} ../cli/admin/inspector.cc)
include(${PROJECT_SOURCE_DIR}/cmake/EmbedConsole.cmake)
ladder_embed_console(ladder_resp)
add_library(ladder::resp ALIAS ladder_resp)

target_include_directories(ladder_resp PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(ladder_resp SYSTEM PRIVATE ${LUA_INCLUDE_DIR} ${OPENSSL_INCLUDE_DIR})
target_link_libraries(ladder_resp
  PUBLIC ladder::ladder
  PRIVATE ladder_service ladder_commands Threads::Threads $<BUILD_INTERFACE:Boost::headers>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${CRYPT_LIBRARY} ${LUA_CJSON_LIBRARY}
          ${LUA_LIBRARY} ${OPENSSL_SSL_LIBRARY} ${OPENSSL_CRYPTO_LIBRARY})
target_compile_options(ladder_resp PRIVATE -fno-semantic-interposition)
set_target_properties(ladder_resp PROPERTIES
  EXPORT_NAME resp
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
