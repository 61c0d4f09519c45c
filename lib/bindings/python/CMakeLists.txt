# The package is put together in the build folder's python/, and works there too.
set(package ${PROJECT_BINARY_DIR}/python/ladder)
file(GLOB python_files CONFIGURE_DEPENDS ladder/*.py ladder/*.pyi ladder/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS python_files)
  configure_file(${file} ${package}/ COPYONLY)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
add_library(ladder_python MODULE ${sources})
target_include_directories(ladder_python PRIVATE ${PROJECT_SOURCE_DIR}/lib)
# One build serves Python 3.11 and all later ones.
target_compile_definitions(ladder_python PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_link_libraries(ladder_python PRIVATE ladder::c Python3::Module)

set(LADDER_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING
    "Where the Python package goes, below the prefix")
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_PREFIX}/${LADDER_INSTALL_PYTHONDIR}/ladder
     ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(ladder_python PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH "$ORIGIN;$ORIGIN/${to_libraries}"  # A wheel has the library beside it.
  LIBRARY_OUTPUT_DIRECTORY ${package}
  OUTPUT_NAME _native
  PREFIX ""
  SUFFIX .abi3.so)
if(LADDER_INSTALL)
  install(TARGETS ladder_python DESTINATION ${LADDER_INSTALL_PYTHONDIR}/ladder)
  install(FILES ${python_files} DESTINATION ${LADDER_INSTALL_PYTHONDIR}/ladder)
endif()
