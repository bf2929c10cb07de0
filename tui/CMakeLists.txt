pkg_search_module(CURSES REQUIRED IMPORTED_TARGET ncursesw ncurses)

# All but main(), so that tests can link it.
add_library(framemon_viewer STATIC
    loop.c options.c session.c
    analysis/cause.c analysis/describe.c analysis/device_log.c analysis/history.c
    analysis/result.c analysis/statistics.c analysis/summary.c analysis/timeline.c
    analysis/timeline_feed.c
    artifacts/file.c artifacts/read.c artifacts/write.c
    commands/snapshot.c commands/watch.c
    headless/headless.c headless/lines.c headless/report.c headless/tour.c
    monitor/actions.c monitor/keys.c monitor/monitor.c
    screen/bars.c screen/figures.c screen/graph.c screen/grid.c screen/header.c screen/inspect.c
    screen/layout.c screen/panel.c screen/pipeline.c screen/screen.c screen/terminal.c
    screen/view.c)
target_include_directories(framemon_viewer PUBLIC .)
target_compile_definitions(framemon_viewer PUBLIC FRAMEMON_VERSION="${PROJECT_VERSION}")
target_link_libraries(framemon_viewer PUBLIC framemon_transports PRIVATE PkgConfig::CURSES)

add_executable(framemon main.c)
target_link_libraries(framemon PRIVATE framemon_viewer)
install(TARGETS framemon)
