pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS main.c */*.c)
add_executable(lern ${sources})
target_include_directories(lern PRIVATE .)
target_link_libraries(lern PRIVATE lern_static PkgConfig::JANSSON ${CSV_LIBRARY})
set_target_properties(lern PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
