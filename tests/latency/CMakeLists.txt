# The sensor's sketch, on a stand-in for its board.
if(TARGET framemon-scenes)
    pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
    add_executable(sensor_board board.c)
    target_include_directories(sensor_board PRIVATE ${PROJECT_SOURCE_DIR}/docs/sensor)
    target_link_libraries(sensor_board PRIVATE PkgConfig::X11 m)
endif()
