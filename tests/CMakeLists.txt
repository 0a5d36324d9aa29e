# The C test programs. tests/c.test.js runs them.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_executable(animate programs/animate.c)
target_link_libraries(animate PRIVATE relume)

file(GLOB tests CONFIGURE_DEPENDS c/*_test.c)
foreach(source IN LISTS tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} c/support.c)
  target_include_directories(${name} PRIVATE ../src)
  target_link_libraries(${name} PRIVATE relume_static PkgConfig::CMOCKA)
endforeach()

# This one makes Relume's own allocations fail.
target_link_options(memory_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

file(GLOB model CONFIGURE_DEPENDS c/model/*.c)
target_sources(model_test PRIVATE ${model})
