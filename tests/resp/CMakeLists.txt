ladder_add_test(resp_test
  SOURCES commands_test.cc differential_test.cc fixture.cc import_faults_test.cc live_test.cc
          long_work_test.cc migration_test.cc reach_test.cc requests_test.cc safety_test.cc
          scripts_test.cc stream.cc wire.cc
  LIBRARIES ladder::resp ladder_service ladder_test_support)
add_dependencies(resp_test ladder_cli)
file(GENERATE OUTPUT ladder_binary.h
     CONTENT "#pragma once\n#define LADDER_BINARY \"$<TARGET_FILE:ladder_cli>\"\n")
target_include_directories(resp_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

foreach(client cli benchmark python node)
  add_test(NAME RedisClients.${client}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/clients/clients_test.sh ${client}
                   $<TARGET_FILE:ladder_cli>)
  set_tests_properties(RedisClients.${client} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
