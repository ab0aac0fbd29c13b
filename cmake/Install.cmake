# Installs the program, and the library as the package `trueshape` with the target trueshape::trueshape.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/trueshape")
write_basic_package_version_file(trueshape-config-version.cmake COMPATIBILITY SameMinorVersion)

if(TARGET trueshape_program)
  install(TARGETS trueshape_program)
endif()
install(TARGETS trueshape EXPORT trueshape INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT trueshape NAMESPACE trueshape:: FILE trueshape-config.cmake DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/trueshape-config-version.cmake" DESTINATION "${package_dir}")
