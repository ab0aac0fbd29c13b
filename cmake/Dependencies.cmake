# Finds the libraries that trueshape is built with: an installed one first, else a pinned release.
# Sets `library_include_dirs` and, with the tests, defines GTest::gtest_main.

set(missing_packages "")

# Downloads and unpacks a GitHub release, and sets `folder` to it. On failure, notes Debian's package as missing.
function(trueshape_download folder package repository tag sha256)
  set(root "${PROJECT_BINARY_DIR}/downloads/${sha256}")
  if(TRUESHAPE_DOWNLOAD AND NOT EXISTS "${root}")
    message(STATUS "Downloading ${repository} ${tag}")
    file(DOWNLOAD "https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz" "${root}.tar.gz"
         STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 20)
    list(GET status 0 failed)
    file(SHA256 "${root}.tar.gz" actual)
    if(failed)
      list(GET status 1 reason)
      message(STATUS "The download failed: ${reason}")
    elseif(actual STREQUAL sha256)
      file(ARCHIVE_EXTRACT INPUT "${root}.tar.gz" DESTINATION "${root}")
    else()
      message(STATUS "The download is discarded: its SHA-256 is ${actual}, not ${sha256}")
    endif()
    file(REMOVE "${root}.tar.gz")
  endif()
  file(GLOB unpacked "${root}/*")
  set(${folder} "${unpacked}" PARENT_SCOPE)
  if(NOT unpacked)
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
  endif()
endfunction()

# Accepts the versions of fmt whose templates fmt.cpp knows how to instantiate.
function(trueshape_check_fmt result folder)
  file(GLOB headers "${folder}/fmt/base.h" "${folder}/fmt/core.h")
  list(GET headers 0 header)
  file(STRINGS "${header}" version REGEX "^#define FMT_VERSION (9|10|11)[0-9][0-9][0-9][0-9]$")
  if(NOT version)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Only headers are used, so that what we build needs no shared library, and those who link it need no package.
macro(trueshape_use_headers name header package repository tag sha256)
  find_path(TRUESHAPE_${name}_INCLUDE_DIR ${header} ${ARGN})
  if(TRUESHAPE_${name}_INCLUDE_DIR)
    list(APPEND library_include_dirs "${TRUESHAPE_${name}_INCLUDE_DIR}")
  else()
    trueshape_download(folder ${package} ${repository} ${tag} ${sha256})
    if(EXISTS "${folder}/${header}")
      list(APPEND library_include_dirs "${folder}")
    else()
      list(APPEND library_include_dirs "${folder}/include")
    endif()
  endif()
endmacro()

set(library_include_dirs "")
trueshape_use_headers(CLI11 CLI/CLI.hpp libcli11-dev CLIUtils/CLI11 v2.7.2
  46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
trueshape_use_headers(FMT fmt/format.h libfmt-dev fmtlib/fmt 11.2.0
  bc23066d87ab3168f27cef3e97d545fa63314f5c79df5ea444d41d56f962c6af VALIDATOR trueshape_check_fmt)
trueshape_use_headers(JSON nlohmann/json.hpp nlohmann-json3-dev nlohmann/json v3.12.0
  4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)
trueshape_use_headers(PROTOZERO protozero/pbf_reader.hpp libprotozero-dev mapbox/protozero v1.7.1
  27e0017d5b3ba06d646a3ec6391d5ccc8500db821be480aefd2e4ddc3de5ff99)
trueshape_use_headers(XXHASH xxhash.h libxxhash-dev Cyan4973/xxHash v0.8.3
  aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)

if(TRUESHAPE_TESTS)
  find_package(GTest QUIET)
  if(NOT GTest_FOUND)
    trueshape_download(folder libgtest-dev google/googletest v1.18.0
      6e3191c1455468b3fc35a417fb565c1c5071aee1b7e7f85e30cf48a98d37d8b5)
    if(folder)
      add_subdirectory("${folder}" googletest EXCLUDE_FROM_ALL SYSTEM)
    endif()
  endif()
endif()

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Some libraries are neither installed nor downloaded. On Debian or Ubuntu, run:\n"
                      "  sudo apt-get install ${missing_packages}")
endif()
