find_package(MPI COMPONENTS C QUIET)
if(NOT MPI_C_FOUND)
  return()
endif()

add_executable(lern-mpi main.c ../cli/main.c)
set_source_files_properties(../cli/main.c PROPERTIES COMPILE_DEFINITIONS main=lern_main)
target_link_libraries(lern-mpi PRIVATE lern_command MPI::MPI_C)
set_target_properties(lern-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
