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
set(shader_includes "")
set(fragment_table "")

macro(add_shader name source traits)
  add_custom_command(
    OUTPUT ${generated}/${name}.h
    COMMAND ${GLSLANG} --quiet -V -DTRAITS=${traits} --vn ${name} -o ${generated}/${name}.h ${shaders}/${source}
    DEPENDS ${shaders}/${source} ${shader_parts}
    VERBATIM)
  list(APPEND generated_sources ${generated}/${name}.h)
  string(APPEND shader_includes "#include \"${name}.h\"\n")
endmacro()

# One for each set of traits in vulkan/pipeline.h. Specialisation constants would leave that work to the driver, which
# would do it again after each loss.
macro(add_fragment_shaders stem index)
  foreach(traits ${ARGN})
    add_shader(${stem}_frag_${traits} ${stem}.frag ${traits})
    string(APPEND fragment_table " [${index}][${traits}] = {${stem}_frag_${traits}, sizeof ${stem}_frag_${traits}},")
  endforeach()
endmacro()

set(all_traits 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
add_shader(box_vert box.vert 0)
add_shader(shape_vert shape.vert 0)
add_fragment_shaders(box SHADER_BOXES ${all_traits})
add_fragment_shaders(shape SHADER_SHAPES ${all_traits})
add_fragment_shaders(effect SHADER_EFFECTS 0 2 4)
file(GENERATE OUTPUT ${generated}/shaders.h CONTENT "${shader_includes}#define FRAGMENT_SHADERS${fragment_table}\n")
