# The C test programs. tests/c.test.js runs them.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

foreach(name animate leaky listen)
  add_executable(${name} programs/${name}.c)
  target_link_libraries(${name} PRIVATE relume)
endforeach()
add_executable(installed programs/installed/main.c) # for the linter; tests/install.js builds it as users do
target_link_libraries(installed PRIVATE relume)
add_executable(describe programs/describe.c)
target_link_libraries(describe PRIVATE relume_static)

add_executable(show_files programs/show_files.c c/support.c)
target_include_directories(show_files PRIVATE ../src)
target_link_libraries(show_files PRIVATE relume PkgConfig::CMOCKA m)

add_executable(jxr_encode programs/jxr_encode.c)
target_link_libraries(jxr_encode PRIVATE PkgConfig::JXR)
target_compile_options(jxr_encode PRIVATE -fno-sanitize=all)
target_link_options(jxr_encode PRIVATE -fno-sanitize=all)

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
target_sources(picture_test PRIVATE fuzz/picture.c)

# scripts/fuzz builds these.
if(RELUME_SANITIZE MATCHES fuzzer)
  foreach(name atf color_font image picture strings)
    add_executable(fuzz_${name} fuzz/${name}.c)
    target_include_directories(fuzz_${name} PRIVATE ../src)
    target_link_libraries(fuzz_${name} PRIVATE relume_static)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
  target_link_options(fuzz_atf PRIVATE LINKER:--wrap=jxr_decode)
  target_link_options(fuzz_image PRIVATE LINKER:--wrap=bitmap_check_size)
  add_dependencies(fuzz_atf jxr_encode)
endif()

# Preloaded, it takes the place of the Vulkan loader.
add_library(bad_driver SHARED programs/bad_driver.c)
target_include_directories(bad_driver SYSTEM PRIVATE ${VULKAN_INCLUDE_DIRS})
target_compile_definitions(bad_driver PRIVATE REAL_LOADER="${VULKAN_LIBDIR}/libvulkan.so.1")
target_link_libraries(bad_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(bad_driver PROPERTIES NO_SONAME ON C_VISIBILITY_PRESET default)
target_link_options(bad_driver PRIVATE LINKER:-soname,libvulkan.so.1)

add_library(stuck_disk SHARED programs/stuck_disk.c)
set_target_properties(stuck_disk PROPERTIES C_VISIBILITY_PRESET default)

# A compositor for what the real ones cannot offer. It takes the protocols' tables from the library.
pkg_check_modules(SERVER REQUIRED IMPORTED_TARGET wayland-server xkbcommon)
file(GLOB compositor CONFIGURE_DEPENDS programs/compositor/*.c)
add_executable(compositor ${compositor})
target_include_directories(compositor SYSTEM PRIVATE ${generated})
target_link_libraries(compositor PRIVATE relume_static PkgConfig::SERVER)
add_dependencies(compositor relume_objects)
