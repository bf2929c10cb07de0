/* The I/O thread: it accepts viewers, passes their commands on, and sends them the render thread's
 * records. Between start and stop the whole struct is that thread's. With no viewer it sleeps. */
#pragma once

#include <pthread.h>

#include "server/address.h"
#include "server/batch.h"
#include "server/viewer.h"

enum { FM_MAX_VIEWERS = 8, FM_TOKEN_SIZE = 256 };

/* The newest of each record that stays true until the next, for a viewer that lacks it. */
struct fm_standing_facts {
    bool complete;
    struct fm_state_record state;
    struct fm_gpu_info gpu_info;
    struct fm_names_record names;
};

struct fm_server {
    pid_t pid;
    pthread_t thread;
    atomic_bool drained; /* the thread has sent all that it will */
    int wake[2];
    int listener;
    struct fm_address address;
    char token[FM_TOKEN_SIZE];

    struct fm_channel *channel;
    const struct fm_catalog *catalog;
    struct fm_run run;
    struct fm_folder system_root;

    struct fm_viewer *viewers[FM_MAX_VIEWERS]; /* owned; NULL where free */
    uint32_t last_viewer_id;
    uint32_t controller; /* the viewer that has locked the others out, or 0 */
    int64_t next_device_reading_ns;

    struct fm_standing_facts facts;
    struct fm_batch batch;
    char line[FM_BATCH_LINE_SIZE];
};

/* `listen` may be NULL. The channel and catalog must outlive the server. It writes in `problem`
 * what went wrong, which can be a warning beside success. */
bool fm_server_start(struct fm_server *server, struct fm_channel *channel,
                     const struct fm_catalog *catalog, const char *listen, struct fm_text *problem);

/* Drains for at most 200 ms and ends the thread. In a forked child it leaves the parent's be. */
void fm_server_stop(struct fm_server *server);

/* As fm_server_stop, but it frees nothing and takes no lock, so a signal handler may call it. */
void fm_server_drain(struct fm_server *server);

/* In a forked child: closes its copies of the descriptors, and leaves the parent's working. */
void fm_server_abandon(struct fm_server *server);

/* For the I/O thread. */

/* dialogue.c: says hello, and acts on the lines that a viewer has sent. */
void fm_dialogue_greet(struct fm_server *server, struct fm_viewer *viewer);
void fm_dialogue_read(struct fm_server *server, struct fm_viewer *viewer);

/* broadcast.c: empties the ring into the viewers' buffers; sends the device's state when due. */
void fm_broadcast_records(struct fm_server *server);
void fm_broadcast_device_state(struct fm_server *server);
