/* One target being watched: its link feeds a timeline, and each new run of the app is set up as
 * the options ask. Every command that takes a TARGET has one. The loop's thread only. */
#pragma once

#include "artifacts/artifact.h"
#include "link.h"
#include "options.h"

struct session_events {
    void (*on_status)(void *user);
    /* The app refused a command, or sent a line that had to be skipped. */
    void (*on_complaint)(void *user, const char *text, bool is_refusal);
};

struct session {
    const struct options *options; /* borrowed */
    struct timeline *timeline;     /* owned */
    struct link *link;             /* owned; NULL once stopped */
    struct baseline baseline;      /* owned */
    uint64_t messages;             /* so far; tells whether anything has changed */
    bool options_are_wrong;        /* for this app, which is why the link ended */

    uv_loop_t *loop;
    const struct session_events *events;
    void *user;
    int64_t awaited_sync; /* 0 when none is */
    int64_t last_sync;
    struct output_tail last_output; /* kept from the link when it is closed */
};

/* The session must not move. On failure it has said why on stderr, and needs no clean-up. */
bool session_open(struct session *session, uv_loop_t *loop, const struct options *options,
                  int64_t capacity, struct warm_up warm_up, const struct session_events *events,
                  void *user);

/* Closes the link, which may be done from inside an event; the timeline stays. */
void session_stop(struct session *session);
void session_free(struct session *session);

/* Marks the commands sent so far. Once the app has obeyed them, a new stretch begins. */
void session_sync(struct session *session);

/* Whether the newest frame was drawn after all that was asked for took effect. */
bool session_is_settled(const struct session *session);

/* An artifact of these results, as the options describe it. What is doubtful about them is added
 * to `problems`. It borrows all of its arguments. */
struct artifact session_artifact(const struct session *session, const struct timeline *timeline,
                                 const struct result *results, size_t count,
                                 struct problem_list *problems);

/* After a stop: prints why the link ended and the program's last lines, and gives the exit status.
 */
enum exit_status session_report_failure(const struct session *session, const char *reason);
