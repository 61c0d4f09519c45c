# Outside projects that use Ladder in each of the ways it is offered.
function(ladder_add_package_test name route)
  add_test(NAME Package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${route}
           ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  # The cost starts these long tests first, so that the others run beside them.
  set_tests_properties(Package.${name} PROPERTIES COST 100 ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};WITH_COMMAND=${LADDER_BUILD_TOOLS};WITH_REPLICA=${LADDER_BUILD_REPLICA};WITH_C=${LADDER_BUILD_C}")
endfunction()

ladder_add_package_test(FetchContentBuildsOnlyTheLibrary fetch_content)
ladder_add_package_test(InstalledWorksWithCMakeAndPkgConfig installed)
if(LADDER_BUILD_TOOLS AND LADDER_BUILD_REPLICA)
  ladder_add_package_test(PlainCMakeBuildsAndInstalls plain)
  set_tests_properties(Package.PlainCMakeBuildsAndInstalls PROPERTIES TIMEOUT 1800)
endif()
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND LADDER_BUILD_TOOLS)
  ladder_add_package_test(DebHasItsFilesAndDependencies deb)
endif()

find_program(GXX_12 g++-12)
if(GXX_12)
  add_test(NAME Package.Gcc12CompilesOptionsInTemplates
           COMMAND ${GXX_12} -std=c++20 -I${PROJECT_SOURCE_DIR}/include -S -o /dev/null
                   ${CMAKE_CURRENT_SOURCE_DIR}/options_in_templates.cc)
endif()

# Never built here. It shows clang-tidy how to read the files.
add_library(ladder_package_consumer OBJECT EXCLUDE_FROM_ALL
  consumer/main.cc consumer/replica.cc consumer/server.cc options_in_templates.cc)
set_source_files_properties(consumer/main.cc consumer/replica.cc consumer/server.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(ladder_package_consumer PRIVATE ladder::ladder)
