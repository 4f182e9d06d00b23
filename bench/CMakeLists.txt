file(GLOB sources CONFIGURE_DEPENDS timer/*.c)
add_executable(lern-bench ${sources})
target_link_libraries(lern-bench PRIVATE lern_static ${CSV_LIBRARY})
set_target_properties(lern-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
