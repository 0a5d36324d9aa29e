# Sources made at build time: Wayland protocol glue and SPIR-V. Sets `generated` and `generated_sources`.
set(generated ${CMAKE_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

pkg_get_variable(protocol_folder wayland-protocols pkgdatadir)
foreach(protocol stable/xdg-shell/xdg-shell stable/viewporter/viewporter
                 staging/fractional-scale/fractional-scale-v1
                 unstable/idle-inhibit/idle-inhibit-unstable-v1 unstable/xdg-output/xdg-output-unstable-v1
                 unstable/xdg-decoration/xdg-decoration-unstable-v1)
  get_filename_component(name ${protocol} NAME)
  set(xml ${protocol_folder}/${protocol}.xml)
  add_custom_command(
    OUTPUT ${generated}/${name}.h ${generated}/${name}-server.h ${generated}/${name}.c
    COMMAND ${WAYLAND_SCANNER} server-header ${xml} ${generated}/${name}-server.h # for the tests
    COMMAND ${WAYLAND_SCANNER} client-header ${xml} ${generated}/${name}.h
    COMMAND ${WAYLAND_SCANNER} private-code ${xml} ${generated}/${name}.c
    DEPENDS ${xml}
    VERBATIM)
  list(APPEND generated_sources ${generated}/${name}.h ${generated}/${name}.c)
endforeach()

set(shaders ${PROJECT_SOURCE_DIR}/src/backend/vulkan/shaders)
file(GLOB shader_parts CONFIGURE_DEPENDS ${shaders}/*.glsl)
foreach(shader box.vert shape.vert box.frag shape.frag effect.frag)
  string(REPLACE . _ name ${shader})
  add_custom_command(
    OUTPUT ${generated}/${shader}.h
    COMMAND ${GLSLANG} --quiet -V --vn ${name} -o ${generated}/${shader}.h ${shaders}/${shader}
    DEPENDS ${shaders}/${shader} ${shader_parts}
    VERBATIM)
  list(APPEND generated_sources ${generated}/${shader}.h)
endforeach()
