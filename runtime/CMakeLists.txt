find_package(Threads REQUIRED)

set(runtime_sources
    core/catalog.c core/control.c core/details.c core/frame.c core/lifecycle.c core/os.c
    core/resolution.c core/ring.c core/text.c
    device/identity.c device/state.c device/sysfs.c
    gpu/check.c gpu/drivers.c gpu/gl.c gpu/gpu.c gpu/present.c gpu/queries.c
    gpu/timer_elapsed.c gpu/timer_fence.c gpu/timer_finish.c gpu/timer_timestamp.c
    server/address.c server/batch.c server/broadcast.c server/command.c server/dialogue.c
    server/encode.c server/server.c server/viewer.c)

add_library(framemon_objects OBJECT ${runtime_sources})
target_include_directories(framemon_objects PRIVATE . include)
target_compile_definitions(framemon_objects PRIVATE FRAMEMON_VERSION="${PROJECT_VERSION}")
set_target_properties(framemon_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# framemon::framemon is the shared library, and framemon::framemon_static the archive.
function(add_runtime_library target type export_name)
    add_library(${target} ${type} $<TARGET_OBJECTS:framemon_objects>)
    add_library(framemon::${export_name} ALIAS ${target})
    target_include_directories(${target} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE Threads::Threads)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME framemon EXPORT_NAME ${export_name})
    install(TARGETS ${target} EXPORT framemon_targets)
endfunction()

add_runtime_library(framemon_shared SHARED framemon)
add_runtime_library(framemon_static STATIC framemon_static)
set_target_properties(framemon_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# What hooks an unmodified program's swaps, whichever way it gets into that program.
add_library(framemon_inject STATIC EXCLUDE_FROM_ALL inject/surfaces.c inject/swap_hook.c)
target_include_directories(framemon_inject PUBLIC .)
target_link_libraries(framemon_inject PUBLIC framemon_static)
set_target_properties(framemon_inject PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

if(ANDROID AND NOT FRAMEMON_RUNTIME_ONLY)
    add_library(framemon_layer SHARED inject/gles_layer.c)
    target_link_libraries(framemon_layer PRIVATE framemon_inject)
endif()

# The preload library finds libc's dlsym with dlvsym, which is glibc's.
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h FRAMEMON_HAS_GLIBC)
if(FRAMEMON_HAS_GLIBC AND NOT ANDROID AND NOT FRAMEMON_RUNTIME_ONLY)
    add_library(framemon_preload MODULE
        inject/preload/dlsym.c inject/preload/egl.c inject/preload/glx.c inject/preload/hook.c
        inject/preload/libraries.c inject/preload/process.c inject/preload/watch.c)
    target_link_libraries(framemon_preload PRIVATE framemon_inject ${CMAKE_DL_LIBS})
    # Its copy of the runtime stays hidden, or it would replace a program's libframemon.so.
    target_link_options(framemon_preload PRIVATE LINKER:--exclude-libs,ALL)
    set_target_properties(framemon_preload PROPERTIES
        C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    set_source_files_properties(inject/preload/dlsym.c PROPERTIES
        COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all") # the file says why
    install(TARGETS framemon_preload DESTINATION ${CMAKE_INSTALL_LIBDIR}/framemon)
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/framemon)
write_basic_package_version_file(framemon-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES include/framemon.h TYPE INCLUDE)
install(EXPORT framemon_targets NAMESPACE framemon:: FILE framemon-targets.cmake
    DESTINATION ${package_dir})
install(FILES cmake/framemon-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/framemon-config-version.cmake
    DESTINATION ${package_dir})

# Relative to the file itself, so that it holds under `cmake --install --prefix`.
file(RELATIVE_PATH pkgconfig_to_include
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/framemon.pc.in framemon.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/framemon.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
