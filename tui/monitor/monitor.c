#include "monitor/monitor.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "screen/terminal.h"

enum { REDRAW_MS = 33, FIGURES_MS = 250, NOTICE_MS = 8000, MOST_KEYS_AT_ONCE = 256 };

static uint64_t now_ms(const struct monitor *monitor)
{
    return uv_now(&monitor->loop.uv);
}

const struct timeline *monitor_timeline(const struct monitor *monitor)
{
    return monitor->frozen ? monitor->frozen : monitor->session.timeline;
}

struct span monitor_span(const struct monitor *monitor)
{
    return monitor->frozen ? timeline_span_around(monitor->frozen, monitor->view.cursor)
                           : timeline_window(monitor->session.timeline);
}

void monitor_notify(struct monitor *monitor, enum colour colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(monitor->view.notice, sizeof monitor->view.notice, format, arguments);
    va_end(arguments);
    monitor->view.notice_colour = colour;
    monitor->notice_until_ms = now_ms(monitor) + NOTICE_MS;
    monitor->must_draw = true;
}

/* Numbers that changed at every redraw could not be read, and a long run's cost more to take. */
static bool figures_are_due(const struct monitor *monitor)
{
    const struct timeline *timeline = monitor_timeline(monitor);
    if (monitor->figures_are_stale)
        return true;
    if (monitor->frozen || timeline->count == monitor->figures_end)
        return false;
    uint64_t period_ms = (uint64_t)larger(monitor->result.summary.frames / 64, FIGURES_MS);
    return timeline->window_first > monitor->figures_span.first ||
           now_ms(monitor) - monitor->figures_at_ms >= period_ms;
}

static void take_figures(struct monitor *monitor)
{
    const struct timeline *timeline = monitor_timeline(monitor);
    const struct view *view = &monitor->view;
    bool detailed = view->paused || view->kind == VIEW_PIPELINE;
    monitor->figures_span = monitor_span(monitor);
    result_of(timeline, monitor->figures_span, view->budget_override_ns,
              detailed ? SUMMARY_DETAILS : SUMMARY_MAIN, &monitor->result);
    monitor->figures_end = timeline->count;
    monitor->figures_at_ms = now_ms(monitor);
    monitor->figures_are_stale = false;
}

static void redraw(struct monitor *monitor)
{
    const struct session *session = &monitor->session;
    if (figures_are_due(monitor))
        take_figures(monitor);
    const struct picture picture = {
        .timeline = monitor_timeline(monitor),
        .result = &monitor->result,
        .figures_end = monitor->figures_end,
        .baseline = baseline_find(&session->baseline, &monitor->result.state),
        .link = link_status(session->link),
        .output = link_output(session->link),
        .target_label = session->options->target.label,
        .now_ms = (int64_t)now_ms(monitor),
    };
    monitor->must_draw = false;
    monitor->drawn_messages = session->messages;
    if (!terminal_prepare(&monitor->grid))
        return;
    if (monitor->view.panel == PANEL_ARTIFACTS)
        monitor->view.sheet = shelf_sheet(&monitor->shelf, monitor->grid.width);
    screen_draw(&monitor->grid, &picture, &monitor->view);
    terminal_show(&monitor->grid);
}

static void on_tick(void *user)
{
    struct monitor *monitor = user;
    if (monitor->view.notice[0] && now_ms(monitor) > monitor->notice_until_ms) {
        monitor->view.notice[0] = '\0';
        monitor->must_draw = true;
    }
    bool has_news = !monitor->frozen && monitor->session.messages != monitor->drawn_messages;
    if (monitor->must_draw || has_news || figures_are_due(monitor))
        redraw(monitor);
}

void monitor_quit(struct monitor *monitor)
{
    if (monitor->loop.stopped)
        return;
    uv_close((uv_handle_t *)&monitor->keyboard, NULL);
    terminal_close();
    session_stop(&monitor->session);
    loop_stop(&monitor->loop);
}

static bool has_hung_up(int fd)
{
    struct pollfd terminal = {.fd = fd, .events = POLLIN};
    return poll(&terminal, 1, 0) > 0 && (terminal.revents & (POLLHUP | POLLERR));
}

static void on_keyboard(uv_poll_t *handle, int status, int events)
{
    (void)events;
    struct monitor *monitor = handle->data;
    if (status < 0 || has_hung_up(monitor->keyboard_fd)) {
        monitor_quit(monitor);
        return;
    }
    for (int count = 0; count < MOST_KEYS_AT_ONCE && !monitor->loop.stopped; count++) {
        int32_t key = terminal_read_key();
        if (key == KEY_PRESS_NONE)
            break;
        keys_handle(monitor, key);
    }
    if (!monitor->loop.stopped)
        redraw(monitor);
}

static void on_signal(void *user, int number)
{
    struct monitor *monitor = user;
    switch (number) {
    case SIGTSTP:
        terminal_leave();
        link_signal(monitor->session.link, SIGTSTP);
        raise(SIGSTOP);
        break;
    case SIGCONT:
        link_signal(monitor->session.link, SIGCONT);
        terminal_return();
        break;
    case SIGWINCH:
        terminal_resize();
        break;
    default:
        monitor_quit(monitor);
        return;
    }
    monitor->must_draw = true;
}

static void on_status(void *user)
{
    struct monitor *monitor = user;
    const struct session *session = &monitor->session;
    const struct link_status *status = link_status(session->link);
    const struct output_tail *output = link_output(session->link);
    bool failed = status->phase == LINK_ENDED && status->failed;
    TEXT_SET(monitor->failure, "%s", failed ? status->reason : "");
    monitor->must_draw = true;
    if (status->phase != LINK_LIVE)
        monitor->view.notice[0] = '\0';
    if (status->phase == LINK_ENDED && session->timeline->count == 0) {
        monitor_quit(monitor); /* there is nothing to look at, and the shell shows errors best */
    } else if (failed && output && output_tail_count(output) > 0) {
        monitor->view.panel = PANEL_OUTPUT;
        monitor->view.panel_row = OUTPUT_TAIL_LINES;
    }
}

static void on_complaint(void *user, const char *text, bool is_refusal)
{
    (void)is_refusal;
    monitor_notify(user, COLOUR_WARNING, "%s", text);
}

static bool open_screen(struct monitor *monitor)
{
    /* Taken before ncurses starts, which then leaves them to us. */
    loop_watch_signal(&monitor->loop, SIGWINCH);
    loop_watch_signal(&monitor->loop, SIGTSTP);
    loop_watch_signal(&monitor->loop, SIGCONT);
    monitor->keyboard_fd = terminal_open();
    if (monitor->keyboard_fd < 0)
        return false;
    if (uv_poll_init(&monitor->loop.uv, &monitor->keyboard, monitor->keyboard_fd) != 0) {
        terminal_close();
        return false;
    }
    monitor->keyboard.data = monitor;
    uv_poll_start(&monitor->keyboard, UV_READABLE, on_keyboard);
    redraw(monitor);
    return true;
}

enum exit_status monitor_run(const struct options *options)
{
    static const struct session_events events = {on_status, on_complaint};
    struct monitor monitor = {.view.budget_override_ns = options->budget_ns,
                              .figures_are_stale = true};
    enum exit_status status = EXIT_FINE;
    if (!loop_open(&monitor.loop, REDRAW_MS, on_tick, on_signal, &monitor))
        return EXIT_FAILED;
    if (!session_open(&monitor.session, &monitor.loop.uv, options, LIVE_CAPACITY, LIVE_WARM_UP,
                      &events, &monitor)) {
        status = EXIT_FAILED;
        loop_stop(&monitor.loop);
    } else if (!open_screen(&monitor)) {
        TEXT_SET(monitor.failure,
                 "cannot read keys from the terminal. For lines of figures "
                 "instead, add '| cat' to the command");
        session_stop(&monitor.session);
        loop_stop(&monitor.loop);
    }
    loop_run(&monitor.loop);
    if (monitor.failure[0])
        status = session_report_failure(&monitor.session, monitor.failure);
    timeline_destroy(monitor.frozen);
    shelf_close(&monitor.shelf);
    grid_free(&monitor.grid);
    session_free(&monitor.session);
    return status;
}
