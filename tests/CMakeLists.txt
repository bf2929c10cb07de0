# Tests are found by name:
#   unit/runtime_*.c  cmocka, with the runtime     unit/viewer_*.c  cmocka, with the viewer
#   apps/*.c          programs that e2e tests run  e2e/test_*.py    Python's unittest
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_unit_tests prefix library)
    file(GLOB sources CONFIGURE_DEPENDS unit/${prefix}_*.c)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ${library} PkgConfig::CMOCKA)
        add_test(NAME ${name} COMMAND ${name})
    endforeach()
endfunction()

if(TARGET framemon_static)
    add_library(runtime_fixtures STATIC unit/fake_gl.c)
    target_include_directories(runtime_fixtures PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
    target_link_libraries(runtime_fixtures PUBLIC framemon_static Threads::Threads)
    add_unit_tests(runtime runtime_fixtures)

    add_executable(timed_app apps/timed_app.c)
    target_link_libraries(timed_app PRIVATE framemon_static -Wl,--wrap=clock_gettime)
    add_executable(quiet_app apps/quiet_app.c)
    target_link_libraries(quiet_app PRIVATE framemon_static
        -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=pthread_mutex_lock)
    add_executable(fireworks ${PROJECT_SOURCE_DIR}/docs/example/fireworks.c)
    target_link_libraries(fireworks PRIVATE framemon::framemon)
endif()

if(TARGET framemon_viewer)
    add_library(viewer_fixtures STATIC unit/made_run.c)
    target_link_libraries(viewer_fixtures PUBLIC framemon_viewer)
    add_unit_tests(viewer viewer_fixtures)
endif()

set(e2e_tests)
if(TARGET framemon-scenes)
    pkg_check_modules(GL_APP REQUIRED IMPORTED_TARGET sdl2 epoxy)
    add_executable(gl_app apps/gl_app.c ${PROJECT_SOURCE_DIR}/scenes/hosts/sanitizer.c)
    target_link_libraries(gl_app PRIVATE framemon_static PkgConfig::GL_APP)
    file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/test_*.py)
elseif(TARGET framemon_static)
    set(e2e_tests e2e/test_runtime.py)
endif()
foreach(source IN LISTS e2e_tests)
    get_filename_component(module ${source} NAME_WE)
    string(REPLACE test_ e2e_ name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
        ENVIRONMENT "TEST_BUILD=${PROJECT_BINARY_DIR};TEST_SANITIZE=${FRAMEMON_SANITIZE}")
endforeach()
