#include "config.h"

#include "cluster/play/proxy.h"

#include <event2/bufferevent.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

enum { SECRET_BYTES = 16, MOST_HEADER_BYTES = 64 << 10, HTTP_BAD_GATEWAY = 502 };

const char *const cluster_words[CLUSTER_COUNT] = {"control", "target"};

struct Proxy {
    Loop *loop;
    char *const *sockets;
    struct evhttp *server;
    unsigned port;
    char secret[2 * SECRET_BYTES + 1];
    Gate *gate;
    GQueue exchanges;
    // What was still held when its watch broke off. MCM's last a minute; the next gets the same
    // events again, and they must be as late as before.
    GQueue undelivered[PROXIED_COUNT];
};

typedef struct {
    GBytes *bytes;
    char *merged_name; // of its object, if a later event may replace it
    WallTime due;
} Frame;

typedef enum { AWAITS_RELAY, AWAITS_ANSWER, STREAMS, WITHHOLDS_ANSWER } ExchangeState;

typedef struct {
    Proxy *proxy;
    struct evhttp_request *request; // NULL once the client has gone
    ProxiedCall call;
    const char *method;
    char *uri; // at the API server
    ExchangeState state;
    Fate fate;
    Relay relay;
    struct event *timer;
    GQueue frames;
} Exchange;

static void frame_free(void *data) {
    Frame *frame = data;
    g_bytes_unref(frame->bytes);
    g_free(frame->merged_name);
    g_free(frame);
}

static void exchange_free(Exchange *exchange) {
    g_queue_remove(&exchange->proxy->exchanges, exchange);
    g_queue_clear_full(&exchange->frames, frame_free);
    relay_close(&exchange->relay);
    event_free(exchange->timer);
    api_call_clear(&exchange->call.api);
    g_free(exchange->uri);
    g_free(exchange);
}

// Returns the request, which must then be answered; or NULL.
static struct evhttp_request *let_go(Exchange *exchange) {
    struct evhttp_request *request = g_steal_pointer(&exchange->request);
    if (request != NULL && evhttp_request_get_connection(request) != NULL)
        evhttp_connection_set_closecb(evhttp_request_get_connection(request), NULL, NULL);
    return request;
}

// A request that is under way still takes effect, and belongs in the log.
static void lose_client(struct evhttp_connection *connection, void *data) {
    Exchange *exchange = data;
    struct evhttp_request *request = g_steal_pointer(&exchange->request);
    if (evhttp_request_get_connection(request) == NULL) // otherwise it goes with that
        evhttp_request_free(request);
    while (exchange->frames.head != NULL)
        g_queue_push_tail(&exchange->proxy->undelivered[exchange->call.process],
                          g_queue_pop_head(&exchange->frames));
    if (exchange->state != AWAITS_ANSWER || exchange->call.api.verb == VERB_WATCH)
        exchange_free(exchange);
}

static void send_status(struct evhttp_request *request, int code, const char *reason,
                        const char *message) {
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
                      "application/json");
    evbuffer_add_printf(evhttp_request_get_output_buffer(request),
                        "{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"status\":\"Failure\","
                        "\"message\":\"scalerace play: %s\",\"reason\":\"%s\",\"code\":%d}\n",
                        message, reason, code);
    evhttp_send_reply(request, code, reason, NULL);
}

static int status_of(ApiError error) {
    return api_error_statuses[api_error_statuses[error] != 0 ? error : API_INTERNAL];
}

static void copy_headers(const Exchange *exchange, struct evhttp_request *request) {
    for (const struct evkeyval *header = exchange->relay.headers.tqh_first; header != NULL;
         header = header->next.tqe_next)
        if (header_is_end_to_end(header->key))
            evhttp_add_header(evhttp_request_get_output_headers(request), header->key,
                              header->value);
}

static void finish(Exchange *exchange) {
    struct evhttp_request *request = let_go(exchange);
    ApiError error = exchange->fate.loses_answer ? API_INTERNAL : exchange->fate.error;
    if (request != NULL && exchange->state == STREAMS) {
        evhttp_send_reply_end(request);
    } else if (request != NULL && error != API_OK) {
        send_status(request, status_of(error), api_error_words[error], "a fault of the scenario");
    } else if (request != NULL && !(exchange->relay.is_over && exchange->relay.status != 0)) {
        send_status(request, HTTP_BAD_GATEWAY, "BadGateway", "kubectl proxy gave no answer");
    } else if (request != NULL) {
        copy_headers(exchange, request);
        evhttp_send_reply(request, exchange->relay.status, NULL, relay_body(&exchange->relay));
    }
    exchange_free(exchange);
}

static void wake_after(Exchange *exchange, Duration delay) {
    struct timeval length = timeval_of(delay);
    evtimer_add(exchange->timer, &length);
}

static Encoding encoding_of_answer(const Exchange *exchange) {
    return encoding_of(evhttp_find_header(&exchange->relay.headers, "Content-Type"));
}

// What is due goes in one piece, so that a client finds it together.
static void send_frames(Exchange *exchange) {
    struct evbuffer *chunk = evbuffer_new();
    WallTime now = exchange->proxy->gate != NULL ? wall_now() : FOREVER;
    Frame *frame = NULL;
    while ((frame = g_queue_peek_head(&exchange->frames)) != NULL && frame->due <= now) {
        evbuffer_add(chunk, g_bytes_get_data(frame->bytes, NULL), g_bytes_get_size(frame->bytes));
        frame_free(g_queue_pop_head(&exchange->frames));
    }
    evhttp_send_reply_chunk(exchange->request, chunk);
    evbuffer_free(chunk);
    if (frame != NULL)
        wake_after(exchange, frame->due - now);
    else if (exchange->relay.is_over)
        finish(exchange);
}

static gint compare_merged_name(gconstpointer frame, gconstpointer name) {
    return g_strcmp0(((const Frame *)frame)->merged_name, name);
}

static gint compare_bytes(gconstpointer frame, gconstpointer bytes) {
    return g_bytes_compare(((const Frame *)frame)->bytes, bytes);
}

static Frame *take_frame(GQueue *frames, gconstpointer key, GCompareFunc compare) {
    GList *link = g_queue_find_custom(frames, key, compare);
    Frame *frame = link != NULL ? link->data : NULL;
    if (link != NULL)
        g_queue_delete_link(frames, link);
    return frame;
}

static Frame *frame_new(Exchange *exchange, Bytes bytes) {
    Gate *gate = exchange->proxy->gate;
    g_auto(GStrv) parts = gate != NULL ? frame_parse(encoding_of_answer(exchange), bytes) : NULL;
    Hold hold = parts != NULL && *parts[FRAME_NAME] != '\0'
                    ? gate->hold(gate, &exchange->call, parts[FRAME_NAMESPACE], parts[FRAME_NAME])
                    : (Hold){0};
    bool merges = hold.merges && g_str_equal(parts[FRAME_TYPE], "MODIFIED");
    Frame frame = {g_bytes_new(bytes.data, bytes.length), merges ? g_strjoinv("/", parts) : NULL,
                   wall_now() + hold.delay};
    return g_memdup2(&frame, sizeof frame);
}

static void queue_frame(Exchange *exchange, Bytes bytes) {
    g_autoptr(GBytes) key = g_bytes_new_static(bytes.data, bytes.length);
    Frame *frame =
        take_frame(&exchange->proxy->undelivered[exchange->call.process], key, compare_bytes);
    frame = frame != NULL ? frame : frame_new(exchange, bytes);
    Frame *replaced = frame->merged_name != NULL
                          ? take_frame(&exchange->frames, frame->merged_name, compare_merged_name)
                          : NULL;
    g_clear_pointer(&replaced, frame_free);
    g_queue_push_tail(&exchange->frames, frame);
}

static void stream(Exchange *exchange) {
    if (exchange->state != STREAMS) {
        exchange->state = STREAMS;
        copy_headers(exchange, exchange->request);
        evhttp_send_reply_start(exchange->request, HTTP_OK, NULL);
    }
    struct evbuffer *body = relay_body(&exchange->relay);
    for (size_t length; (length = frame_length(encoding_of_answer(exchange), bytes_in(body))) > 0;
         evbuffer_drain(body, length))
        queue_frame(exchange, (Bytes){bytes_in(body).data, length});
    send_frames(exchange);
}

static void conclude(Exchange *exchange, int status, Bytes body) {
    Gate *gate = exchange->proxy->gate;
    if (gate != NULL && exchange->call.api.verb != VERB_WATCH)
        gate->answered(gate, &exchange->call, status, body);
    exchange->state = WITHHOLDS_ANSWER;
    if (gate != NULL && exchange->request != NULL && exchange->fate.silence > 0)
        wake_after(exchange, exchange->fate.silence);
    else
        finish(exchange);
}

static void hear(Relay *relay) {
    Exchange *exchange = CONTAINER_OF(relay, Exchange, relay);
    if (exchange->call.api.verb == VERB_WATCH && relay->status == HTTP_OK)
        stream(exchange);
    else if (relay->is_over)
        conclude(exchange, relay->status != 0 ? relay->status : HTTP_BAD_GATEWAY,
                 encoding_of_answer(exchange) == ENCODING_JSON ? bytes_in(relay_body(relay))
                                                               : (Bytes){"", 0});
}

// The log needs the object that a write gave, and client-go takes either encoding.
static void prefer_json(struct evkeyvalq *headers) {
    const char *accepted = evhttp_find_header(headers, "Accept");
    if (encoding_of(accepted) != ENCODING_PROTOBUF || strstr(accepted, "application/json") == NULL)
        return;
    evhttp_remove_header(headers, "Accept");
    evhttp_add_header(headers, "Accept", "application/json");
}

static void pass_on(Exchange *exchange) {
    Proxy *proxy = exchange->proxy;
    struct evkeyvalq *headers = evhttp_request_get_input_headers(exchange->request);
    exchange->call.start = wall_now();
    exchange->call.loses_answer = exchange->fate.loses_answer;
    if (exchange->fate.error != API_OK) {
        conclude(exchange, status_of(exchange->fate.error), (Bytes){"", 0});
        return;
    }
    if (verb_is_write(exchange->call.api.verb) && exchange->call.api.kind < API_LEASE)
        prefer_json(headers);
    exchange->state = AWAITS_ANSWER;
    relay_open(&exchange->relay, proxy->loop, proxy->sockets[exchange->call.cluster],
               exchange->method, exchange->uri, headers,
               evhttp_request_get_input_buffer(exchange->request));
}

static void wake(evutil_socket_t unused, short what, void *data) {
    Exchange *exchange = data;
    (exchange->state == AWAITS_RELAY ? pass_on
     : exchange->state == STREAMS    ? send_frames
                                     : finish)(exchange);
}

static char *path_of(ProcessId process, ClusterId cluster) {
    return g_strdup_printf("/%s-%s", actor_info[process_actor[process]].name,
                           cluster_words[cluster]);
}

// What follows the secret and the caller's name; NULL for a stranger. How long it takes says
// nothing of the secret.
static const char *identify(const Proxy *proxy, const char *uri, ProxiedCall *call) {
    const size_t length = sizeof proxy->secret - 1;
    unsigned difference = strlen(uri) <= length;
    for (size_t i = 0; strlen(uri) > length && i < length; i++)
        difference |= (unsigned char)(uri[1 + i] ^ proxy->secret[i]);
    for (call->process = 0; difference == 0 && call->process < (int)PROXIED_COUNT;
         call->process++) {
        for (call->cluster = 0; call->cluster < CLUSTER_COUNT; call->cluster++) {
            g_autofree char *path = path_of(call->process, call->cluster);
            const char *rest = uri + 1 + length;
            if (g_str_has_prefix(rest, path) && rest[strlen(path)] == '/')
                return rest + strlen(path);
        }
    }
    return NULL;
}

static const char *method_of(const struct evhttp_request *request) {
    enum evhttp_cmd_type type = evhttp_request_get_command(request);
    return type == EVHTTP_REQ_GET     ? "GET"
           : type == EVHTTP_REQ_POST  ? "POST"
           : type == EVHTTP_REQ_PUT   ? "PUT"
           : type == EVHTTP_REQ_PATCH ? "PATCH"
                                      : "DELETE";
}

static void take_request(struct evhttp_request *request, void *data) {
    Proxy *proxy = data;
    ProxiedCall call = {0};
    const char *uri = identify(proxy, evhttp_request_get_uri(request), &call);
    if (uri == NULL) {
        send_status(request, status_of(API_FORBIDDEN), "Forbidden",
                    "use one of the kubeconfigs that this run has written");
        return;
    }
    struct evhttp_connection *connection = evhttp_request_get_connection(request);
    setsockopt(bufferevent_getfd(evhttp_connection_get_bufferevent(connection)), IPPROTO_TCP,
               TCP_NODELAY, &(int){1}, sizeof(int));
    call.api = api_call_parse(method_of(request), uri);
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){.proxy = proxy,
                           .request = request,
                           .call = call,
                           .method = method_of(request),
                           .uri = g_strdup(uri),
                           .relay.heard = hear,
                           .timer = evtimer_new(proxy->loop->base, wake, exchange)};
    g_queue_push_head(&proxy->exchanges, exchange);
    evhttp_connection_set_closecb(connection, lose_client, exchange);
    if (proxy->gate != NULL)
        exchange->fate = proxy->gate->admit(proxy->gate, &exchange->call);
    if (exchange->fate.delay > 0)
        wake_after(exchange, exchange->fate.delay);
    else
        pass_on(exchange);
}

Proxy *proxy_new(Loop *loop, char *const *sockets) {
    Proxy *proxy = g_new(Proxy, 1);
    *proxy = (Proxy){.loop = loop, .sockets = sockets, .server = evhttp_new(loop->base)};
    uint8_t secret[SECRET_BYTES];
    evutil_secure_rng_get_bytes(secret, sizeof secret);
    for (size_t i = 0; i < sizeof secret; i++)
        g_snprintf(proxy->secret + 2 * i, 3, "%02x", secret[i]);
    evhttp_set_gencb(proxy->server, take_request, proxy);
    evhttp_set_allowed_methods(proxy->server, EVHTTP_REQ_GET | EVHTTP_REQ_POST | EVHTTP_REQ_PUT |
                                                  EVHTTP_REQ_PATCH | EVHTTP_REQ_DELETE);
    evhttp_set_default_content_type(proxy->server, NULL);
    evhttp_set_max_headers_size(proxy->server, MOST_HEADER_BYTES);
    evhttp_set_max_body_size(proxy->server, MAX_FILE_BYTES);
    evhttp_set_timeout(proxy->server, 24 * HOUR / SECOND); // a watch may be silent for long
    struct evhttp_bound_socket *bound =
        evhttp_bind_socket_with_handle(proxy->server, "127.0.0.1", 0);
    struct sockaddr_in address = {0};
    if (bound == NULL || getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&address,
                                     &(socklen_t){sizeof address}) != 0) {
        loop_fail(loop, "cannot listen on 127.0.0.1");
        proxy_free(proxy);
        return NULL;
    }
    proxy->port = ntohs(address.sin_port);
    return proxy;
}

void proxy_free(Proxy *proxy) {
    while (proxy->exchanges.head != NULL)
        finish(proxy->exchanges.head->data);
    proxy_set_gate(proxy, NULL);
    evhttp_free(proxy->server);
    g_free(proxy);
}

char *proxy_url(const Proxy *proxy, ProcessId process, ClusterId cluster) {
    g_autofree char *path = path_of(process, cluster);
    return g_strdup_printf("http://127.0.0.1:%u/%s%s", proxy->port, proxy->secret, path);
}

void proxy_set_gate(Proxy *proxy, Gate *gate) {
    proxy->gate = gate;
    for (size_t i = 0; i < PROXIED_COUNT; i++)
        g_queue_clear_full(&proxy->undelivered[i], frame_free);
    for (GList *link = proxy->exchanges.head; gate == NULL && link != NULL; link = link->next) {
        Exchange *exchange = link->data;
        if (evtimer_pending(exchange->timer, NULL))
            wake_after(exchange, 0);
    }
}

bool proxy_is_watching(const Proxy *proxy, ProcessId process, ApiKind kind) {
    for (const GList *link = proxy->exchanges.head; link != NULL; link = link->next) {
        const Exchange *exchange = link->data;
        if (exchange->state == STREAMS && exchange->call.process == process &&
            exchange->call.api.kind == kind)
            return true;
    }
    return false;
}
