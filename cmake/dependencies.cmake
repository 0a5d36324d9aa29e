# Finds what Relume is built with. If anything is missing, it names all the packages to install.
find_package(Threads REQUIRED)
find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(LIBRARIES IMPORTED_TARGET wayland-client>=1.21 wayland-cursor xkbcommon libdecor-0
                    libpng libjpeg libwebp libwebpdemux libexif lcms2 stb
                    libzstd>=1.4 zlib libxxhash freetype2 harfbuzz fribidi fontconfig)
  pkg_check_modules(JXR IMPORTED_TARGET libjxr)
  pkg_check_modules(VULKAN vulkan) # for its headers; the loader is opened at run time
  pkg_check_modules(PROTOCOLS wayland-protocols>=1.31)
endif()
find_package(GIF 5.1) # it has no pkg-config file everywhere
find_program(WAYLAND_SCANNER wayland-scanner)
find_program(GLSLANG NAMES glslangValidator glslang)

if(NOT (LIBRARIES_FOUND AND JXR_FOUND AND VULKAN_FOUND AND PROTOCOLS_FOUND AND GIF_FOUND AND WAYLAND_SCANNER AND GLSLANG))
  execute_process(COMMAND ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/scripts/system-packages library
                  ERROR_VARIABLE advice)
  message(FATAL_ERROR "A library or a tool is missing or too old. It needs wayland 1.21, wayland-protocols 1.31 and "
                      "giflib 5.1, or newer.\n${advice}")
endif()
