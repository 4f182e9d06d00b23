pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(lern_command OBJECT ${sources})
target_include_directories(lern_command PUBLIC .)
target_link_libraries(lern_command PUBLIC lern_static PkgConfig::JANSSON ${CSV_LIBRARY})

add_executable(lern main.c)
target_link_libraries(lern PRIVATE lern_command)
set_target_properties(lern PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
