find_package(nlohmann_json CONFIG REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(ladder_service STATIC ${sources})
target_include_directories(ladder_service PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib>)
target_include_directories(ladder_service SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(ladder_service
  PUBLIC ladder::ladder
  PRIVATE ${UTF8PROC_LIBRARY} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(ladder_service PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(LADDER_INSTALL AND NOT BUILD_SHARED_LIBS)
  install(TARGETS ladder_service EXPORT ladder)
endif()
