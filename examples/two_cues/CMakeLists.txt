add_executable(lern-two-cues main.c plot.c simulate.c)
target_link_libraries(lern-two-cues PRIVATE lern_static)
set_target_properties(lern-two-cues PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
