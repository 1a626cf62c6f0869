// One request to `kubectl proxy`, which adds TLS and the user's credentials.
//
// That listens on a Unix socket in a private folder, since it would serve anybody on a port.
// evhttp's client cannot reach such a socket, so this speaks HTTP/1.0, whose answer is a few lines
// and then the body up to the end of the connection.
#ifndef CLUSTER_PLAY_RELAY_H
#define CLUSTER_PLAY_RELAY_H

#include <event2/buffer.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>

#include "cluster/play/loop.h"
#include "cluster/play/wire.h"

// Embedded in its owner, and zeroed but for `heard`.
typedef struct Relay Relay;
struct Relay {
    // After the head has come, and whenever more has. It may close the relay.
    void (*heard)(Relay *relay);
    int status; // 0 until the head has come
    struct evkeyvalq headers;
    bool is_over;
    struct bufferevent *connection;
    int unconfirmed_status;
};

// `headers` and `body` may be NULL. Of the headers, credentials are left out. The body is drained.
// Without a socket there, the relay is soon over with status 0.
void relay_open(Relay *relay, Loop *loop, const char *socket, const char *method, const char *uri,
                const struct evkeyvalq *headers, struct evbuffer *body);
void relay_close(Relay *relay); // it may be opened again

// What has come of the body, and has not been drained.
struct evbuffer *relay_body(const Relay *relay);

static inline Bytes bytes_in(struct evbuffer *buffer) {
    return (Bytes){(const char *)evbuffer_pullup(buffer, -1), evbuffer_get_length(buffer)};
}

// False for those that are about one connection.
bool header_is_end_to_end(const char *name);

#endif
