set(Python_FIND_UNVERSIONED_NAMES FIRST)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

# One module for every Python from 3.11 on, with the library linked into it and not exported.
file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(lern_python MODULE ${sources})
target_compile_definitions(lern_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(lern_python PRIVATE lern_static Python::Module)
target_link_options(lern_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lern_python PROPERTIES
  PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lernmatrix)

if(SKBUILD)
  install(TARGETS lern_python LIBRARY DESTINATION lernmatrix COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:lern> DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
else()
  # So that PYTHONPATH=build/python gives the package as it is in the checkout.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lernmatrix/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lernmatrix)
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
endif()
