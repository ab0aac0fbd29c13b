# Builds the module trueshape._core. The component `python` is what a wheel holds of this build.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS python/bindings/*.cpp)
# Without NOMINSIZE, the linker could pick inline functions that were compiled for size.
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${binding_sources})
trueshape_configure(_core)
target_link_libraries(_core PRIVATE trueshape)
if(LINUX)
  # The module brings its own C++ library, hidden from the others in the process.
  target_link_options(_core PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

install(TARGETS _core DESTINATION trueshape COMPONENT python EXCLUDE_FROM_ALL)
if(SKBUILD)
  install(TARGETS trueshape_program DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python EXCLUDE_FROM_ALL)
endif()
