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
foreach(name box_vert shape_vert box_frag shape_frag effect_frag box_frag_blocks shape_frag_blocks)
  string(REGEX REPLACE "^([a-z]+)_([a-z]+).*" "${shaders}/\\1.\\2" source ${name})
  string(REGEX MATCH "blocks$" reads_blocks ${name})
  add_custom_command(
    OUTPUT ${generated}/${name}.h
    COMMAND ${GLSLANG} --quiet -V -DREADS_BLOCKS=$<BOOL:${reads_blocks}> --vn ${name} -o ${generated}/${name}.h ${source}
    DEPENDS ${source} ${shader_parts}
    VERBATIM)
  list(APPEND generated_sources ${generated}/${name}.h)
endforeach()
