add_executable(lern-bench-table time_table.c)
target_link_libraries(lern-bench-table PRIVATE lern_static)
set_target_properties(lern-bench-table PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
