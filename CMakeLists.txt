cmake_minimum_required(VERSION 3.18)
project(relume VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "An asynchronous 2D renderer for Linux that survives GPU resets")

option(RELUME_TESTS "Build the C tests" OFF)
option(RELUME_BENCH "Build the benchmark's addon" OFF)
set(RELUME_NODE_HEADERS "" CACHE PATH "The folder with node_api.h; without it no addon is built")
set(RELUME_SANITIZE "" CACHE STRING "A value for -fsanitize")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# Without contraction, every instruction set rounds alike and draws the same bytes.
add_compile_options(-g -Wall -Wextra -Wshadow -Wmissing-prototypes -ffp-contract=off -fno-math-errno)
if(RELUME_SANITIZE)
  add_compile_options(-fsanitize=${RELUME_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${RELUME_SANITIZE})
endif()

include(cmake/dependencies.cmake)
include(cmake/generated.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/*kernels.c)
list(FILTER sources EXCLUDE REGEX "(kernels|/jxr_main)\\.c$")

set(instruction_sets portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets sse41 avx2 avx512)
  set(flags_sse41 -msse4.1)
  set(flags_avx2 -mavx2 -mbmi -mbmi2)
  set(flags_avx512 ${flags_avx2} -mavx512bw -mavx512dq -mavx512vl)
endif()
foreach(set IN LISTS instruction_sets)
  add_library(kernels_${set} OBJECT ${kernel_sources})
  target_include_directories(kernels_${set} PRIVATE include src)
  target_compile_definitions(kernels_${set} PRIVATE INSTRUCTION_SET=${set})
  target_compile_options(kernels_${set} PRIVATE ${flags_${set}})
  list(APPEND kernels $<TARGET_OBJECTS:kernels_${set}>)
endforeach()

# stb_image declares functions for the formats that are left out.
set_source_files_properties(src/image/bmp.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
add_library(relume_objects OBJECT ${sources} ${generated_sources})
target_include_directories(relume_objects PUBLIC include PRIVATE src)
target_include_directories(relume_objects SYSTEM PRIVATE ${generated} ${VULKAN_INCLUDE_DIRS})
target_link_libraries(relume_objects PUBLIC PkgConfig::LIBRARIES GIF::GIF Threads::Threads m ${CMAKE_DL_LIBS})

# JPEG XR is decoded in a process of its own, which is meant to crash on bad data and so is never sanitised.
add_executable(relume-jxr src/image/jxr_main.c)
target_include_directories(relume-jxr PRIVATE include src)
target_link_libraries(relume-jxr PRIVATE PkgConfig::JXR)
target_compile_options(relume-jxr PRIVATE -fno-sanitize=all)
target_link_options(relume-jxr PRIVATE -fno-sanitize=all)
add_dependencies(relume_objects relume-jxr)
set_source_files_properties(src/image/jxr.c PROPERTIES COMPILE_DEFINITIONS JXR_FOLDER="${CMAKE_BINARY_DIR}")

add_library(relume SHARED ${kernels})
target_include_directories(relume PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(relume PRIVATE relume_objects)
set_target_properties(relume PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_library(relume_static STATIC ${kernels})
target_link_libraries(relume_static PUBLIC relume_objects)

# An addon takes Relume in whole and exports none of it. It stays loaded, as drivers leave threads behind.
function(add_addon name)
  add_library(${name}_addon MODULE ${ARGN})
  target_include_directories(${name}_addon SYSTEM PRIVATE ${RELUME_NODE_HEADERS})
  target_compile_definitions(${name}_addon PRIVATE NAPI_VERSION=8)
  target_link_libraries(${name}_addon PRIVATE relume_static)
  target_link_options(${name}_addon PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
  set_target_properties(${name}_addon PROPERTIES PREFIX "" OUTPUT_NAME ${name} SUFFIX .node)
endfunction()

if(RELUME_NODE_HEADERS)
  file(GLOB addon_sources CONFIGURE_DEPENDS node/addon/*.c)
  add_addon(relume ${addon_sources})
endif()

if(RELUME_BENCH)
  add_subdirectory(bench)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(relume_command ${command_sources})
target_compile_definitions(relume_command PRIVATE VERSION="${PROJECT_VERSION}")
target_link_libraries(relume_command PRIVATE relume Threads::Threads m)
set_target_properties(relume_command PROPERTIES OUTPUT_NAME relume)

file(GLOB examples CONFIGURE_DEPENDS examples/*.c) # the npm package has none
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE relume m)
endforeach()

include(cmake/install.cmake)

if(RELUME_TESTS)
  add_subdirectory(tests)
endif()
