#include "config.h"

#include "cluster/play/relay.h"

#include <event2/bufferevent.h>
#include <stdlib.h>
#include <sys/un.h>

static bool is_among(const char *name, const char *const *names) {
    while (*names != NULL && g_ascii_strcasecmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

bool header_is_end_to_end(const char *name) {
    return !is_among(name,
                     (const char *const[]){"Connection", "Content-Length", "Expect", "Host",
                                           "Keep-Alive", "Transfer-Encoding", "Upgrade", NULL});
}

// Answers must be readable here, and kubectl alone says who asks.
static bool is_passed_on(const char *name) {
    return header_is_end_to_end(name) &&
           !is_among(name, (const char *const[]){"Accept-Encoding", "Authorization", NULL});
}

struct evbuffer *relay_body(const Relay *relay) {
    return bufferevent_get_input(relay->connection);
}

static void take_line(Relay *relay, char *line) {
    char *rest = strchr(line, relay->unconfirmed_status == 0 ? ' ' : ':');
    if (*line == '\0') {
        relay->status = relay->unconfirmed_status;
    } else if (rest != NULL && relay->unconfirmed_status == 0) {
        relay->unconfirmed_status = (int)g_ascii_strtoll(rest, NULL, 10);
    } else if (rest != NULL) {
        *rest = '\0';
        evhttp_add_header(&relay->headers, line, g_strstrip(rest + 1));
    }
}

static void take_bytes(struct bufferevent *connection, void *data) {
    Relay *relay = data;
    for (char *line; relay->status == 0 &&
                     (line = evbuffer_readln(relay_body(relay), NULL, EVBUFFER_EOL_CRLF)) != NULL;
         free(line))
        take_line(relay, line);
    if (relay->status != 0)
        relay->heard(relay);
}

static void take_end(struct bufferevent *connection, short what, void *data) {
    Relay *relay = data;
    if ((what & (BEV_EVENT_EOF | BEV_EVENT_ERROR)) == 0 || relay->is_over)
        return;
    bufferevent_disable(connection, EV_READ | EV_WRITE);
    relay->is_over = true;
    relay->heard(relay);
}

void relay_open(Relay *relay, Loop *loop, const char *socket, const char *method, const char *uri,
                const struct evkeyvalq *headers, struct evbuffer *body) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path, socket, sizeof address.sun_path);
    *relay = (Relay){.heard = relay->heard,
                     .headers.tqh_last = &relay->headers.tqh_first,
                     .connection = bufferevent_socket_new(loop->base, -1, BEV_OPT_CLOSE_ON_FREE)};
    struct evbuffer *out = bufferevent_get_output(relay->connection);
    evbuffer_add_printf(out, "%s %s HTTP/1.0\r\nHost: localhost\r\nContent-Length: %zu\r\n", method,
                        uri, body != NULL ? evbuffer_get_length(body) : 0);
    for (const struct evkeyval *header = headers != NULL ? headers->tqh_first : NULL;
         header != NULL; header = header->next.tqe_next)
        if (is_passed_on(header->key))
            evbuffer_add_printf(out, "%s: %s\r\n", header->key, header->value);
    evbuffer_add_printf(out, "\r\n");
    if (body != NULL)
        evbuffer_add_buffer(out, body);
    bufferevent_setcb(relay->connection, take_bytes, NULL, take_end, relay);
    if (bufferevent_socket_connect(relay->connection, (struct sockaddr *)&address,
                                   sizeof address) == 0)
        bufferevent_enable(relay->connection, EV_READ);
    else
        bufferevent_trigger_event(relay->connection, BEV_EVENT_ERROR, BEV_TRIG_DEFER_CALLBACKS);
}

void relay_close(Relay *relay) {
    if (relay->connection != NULL)
        evhttp_clear_headers(&relay->headers);
    g_clear_pointer(&relay->connection, bufferevent_free);
}
