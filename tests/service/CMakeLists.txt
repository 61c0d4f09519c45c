ladder_add_test(service_test SOURCES table_test.cc LIBRARIES ladder_service)
