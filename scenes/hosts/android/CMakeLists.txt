# The APK's library. build.sh runs this for each ABI, and packs the results.
file(GLOB portable_sources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/scenes/*.c ${PROJECT_SOURCE_DIR}/scenes/probe/*.c)
add_library(framemon_scenes SHARED ${portable_sources}
    ../pacing.c activity.c egl_window.c render.c stage.c)
target_include_directories(framemon_scenes PRIVATE ${PROJECT_SOURCE_DIR}/scenes)
target_link_libraries(framemon_scenes PRIVATE framemon::framemon_static android log EGL GLESv3 m)
set_target_properties(framemon_scenes PROPERTIES C_VISIBILITY_PRESET hidden)
