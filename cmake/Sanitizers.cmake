# Instruments every target as TRUESHAPE_SANITIZE and TRUESHAPE_FUZZ ask.

if(TRUESHAPE_SANITIZE)
  # The standard library's own assertions see an index that is past a span's end but inside the arena.
  add_compile_options(-fsanitize=${TRUESHAPE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TRUESHAPE_SANITIZE})
endif()

if(TRUESHAPE_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "TRUESHAPE_FUZZ needs Clang, which has libFuzzer")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
