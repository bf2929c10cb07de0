# A program that knows only the first release's header, and runs with today's shared library.
if(TARGET framemon_shared)
    add_executable(released_app released_app.c)
    target_include_directories(released_app PRIVATE ../e2e/stored)
    target_link_libraries(released_app PRIVATE framemon_shared)
endif()
