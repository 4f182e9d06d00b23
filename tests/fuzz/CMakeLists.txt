# Each fuzz_NAME.c is a libFuzzer target. tests/fuzz/run.py seeds and runs them.
function(add_fuzzer name)
  add_executable(fuzz_${name} fuzz_${name}.c fuzz.c ${ARGN})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(fuzz_${name} PRIVATE lern_static)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

foreach(name container table patterns cues)
  add_fuzzer(${name} stored.c)
  target_link_options(fuzz_${name} PRIVATE LINKER:--wrap=lern_io_map,--wrap=lern_io_unmap)
endforeach()
add_fuzzer(pddl planning.c)
add_fuzzer(scene planning.c)

# The command's own code, with its way out and what it would leave to the system redirected to fuzz_text.c.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_fuzzer(text ${PROJECT_SOURCE_DIR}/cli/base/message.c)
target_include_directories(fuzz_text BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(fuzz_text PRIVATE "$<FILTER:$<TARGET_OBJECTS:lern_command>,EXCLUDE,/base/message>"
  lern_static PkgConfig::JANSSON ${CSV_LIBRARY})
add_dependencies(fuzz_text lern_command)
target_compile_definitions(fuzz_text PRIVATE _Exit=fuzz_exit)
foreach(call malloc calloc realloc posix_memalign free iconv_open iconv_close)
  target_link_options(fuzz_text PRIVATE LINKER:--wrap=${call})
endforeach()
