# What e2e/test_faults_*.py and e2e/test_limits.py need besides the real programs.
if(NOT TARGET framemon_static)
    return()
endif()

add_executable(crowded_app crowded_app.c)
target_link_libraries(crowded_app PRIVATE framemon_static)

add_library(mishaps MODULE mishaps.c)
target_link_libraries(mishaps PRIVATE ${CMAKE_DL_LIBS})
# It is called before a sanitizer has started. A fortified open() could not be defined here.
target_compile_options(mishaps PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(mishaps PRIVATE -fno-sanitize=all)
set_target_properties(mishaps PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
