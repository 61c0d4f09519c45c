find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_path(NATS_INCLUDE_DIR nats/nats.h REQUIRED)
find_library(NATS_LIBRARY nats REQUIRED)

add_library(ladder_replica
  broker_connection.cc
  idle_tick_timer.cc
  process_state.cc
  publisher.cc
  replica.cc
  subscriber.cc
  tls_guard.cc)
add_library(ladder::replica ALIAS ladder_replica)

target_include_directories(ladder_replica PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(ladder_replica SYSTEM PRIVATE ${NATS_INCLUDE_DIR} ${OPENSSL_INCLUDE_DIR})
# OpenSSL goes by path, so that the installed package needs no lookup for it.
target_link_libraries(ladder_replica
  PUBLIC ladder::ladder
  PRIVATE ${NATS_LIBRARY} ${OPENSSL_SSL_LIBRARY} ${OPENSSL_CRYPTO_LIBRARY} Threads::Threads)
set_target_properties(ladder_replica PROPERTIES
  EXPORT_NAME replica
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
