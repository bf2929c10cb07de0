/* Socket addresses, and the rules about who may connect to them. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

struct fm_address {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } socket;
    socklen_t length;
    bool beyond_loopback;
};

/* False unless the text is tcp:ADDRESS:PORT (numeric, or localhost), unix:PATH or unix:@NAME. */
bool fm_address_parse(struct fm_address *address, const char *text);

/* This process's own address, in the form that fm_address_parse reads. */
void fm_address_default(char *text, size_t size);

/* Each returns a non-blocking descriptor, or -1 with errno set. */
int fm_address_listen(const struct fm_address *address);
int fm_address_connect(const struct fm_address *address);
int fm_address_accept(int listener);

/* Removes the socket's file, if it has one. */
void fm_address_unlink(const struct fm_address *address);

/* For a unix socket: whether the peer is this user, root, or Android's shell. */
bool fm_peer_is_trusted(int fd);
