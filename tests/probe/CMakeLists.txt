# The scenes on a driver with faults, for the probe to find.
if(TARGET framemon_scenes)
    add_executable(faulty_scenes faulty_driver.c)
    target_link_libraries(faulty_scenes PRIVATE framemon_scenes -Wl,--wrap=clock_gettime)
endif()
