pkg_search_module(CURSES REQUIRED IMPORTED_TARGET ncursesw ncurses)

# All but main(), so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(framemon_viewer STATIC ${sources})
target_include_directories(framemon_viewer PUBLIC .)
target_compile_definitions(framemon_viewer PUBLIC FRAMEMON_VERSION="${PROJECT_VERSION}")
target_link_libraries(framemon_viewer PUBLIC framemon_transports PRIVATE PkgConfig::CURSES)

add_executable(framemon main.c)
target_link_libraries(framemon PRIVATE framemon_viewer)
install(TARGETS framemon)
