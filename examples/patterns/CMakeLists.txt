pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng zlib)

foreach(name complete-images plot-noise recall-scene)
  string(REPLACE "-" "_" source ${name}.c)
  add_executable(lern-${name} ${source})
  target_link_libraries(lern-${name} PRIVATE lern_static)
  set_target_properties(lern-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
target_link_libraries(lern-complete-images PRIVATE PkgConfig::PNG)
