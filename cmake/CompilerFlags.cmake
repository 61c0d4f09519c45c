# Directory properties, so they reach Ladder's own targets and never those of a parent project.

add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wimplicit-fallthrough -Wformat=2
  "$<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor;-Woverloaded-virtual>"
  # Leaving fields out is the point of a designated initializer.
  -Wno-missing-field-initializers)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports an overlap that isn't there in `"text" + std::string`.
  add_compile_options(-Wno-restrict)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wthread-safety>)
endif()

if(LADDER_ASSERTIONS)
  add_compile_definitions(LADDER_ASSERTIONS)
endif()

if(LADDER_WERROR)
  add_compile_options(-Werror)
endif()

if(LADDER_SANITIZE)
  add_compile_options(-fsanitize=${LADDER_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LADDER_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Instrumented code defeats the analysis behind this warning.
    add_compile_options(-Wno-maybe-uninitialized)
  endif()
endif()
