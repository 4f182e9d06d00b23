add_executable(lern-image-puzzle main.c)
target_link_libraries(lern-image-puzzle PRIVATE lern_static)
set_target_properties(lern-image-puzzle PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
