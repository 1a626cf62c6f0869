// The test is both the client, on loopback, and the server behind the proxy, on a Unix socket.
#include "config.h"

#include "cluster/play/proxy.h"

#include <glib/gstdio.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/test.h"

#define JSON_HEAD "HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n"
#define EVENT(type, name, version)                                                                 \
    "{\"type\":\"" type "\",\"object\":{\"metadata\":{\"name\":\"" name                            \
    "\",\"resourceVersion\":\"" version "\"}}}\n"

typedef struct {
    Gate gate;
    Fate fate;
    Hold hold;
    GString *heard; // by the gate
    char *folder, *sockets[CLUSTER_COUNT];
    int listener;
    Loop *loop;
    Proxy *proxy;
} Bench;

static Fate admit(Gate *gate, const ProxiedCall *call) {
    Bench *bench = CONTAINER_OF(gate, Bench, gate);
    g_string_append(bench->heard, "asked ");
    return bench->fate;
}

static Hold hold(Gate *gate, const ProxiedCall *watch, const char *namespace, const char *name) {
    Bench *bench = CONTAINER_OF(gate, Bench, gate);
    g_string_append_printf(bench->heard, "%s ", name);
    return bench->hold;
}

static void answered(Gate *gate, const ProxiedCall *call, int status, Bytes body) {
    g_string_append_printf(CONTAINER_OF(gate, Bench, gate)->heard, "%d ", status);
}

static Bench *bench_new(void) {
    Bench *bench = g_new(Bench, 1);
    *bench = (Bench){{admit, hold, answered},
                     .heard = g_string_new(""),
                     .folder = g_dir_make_tmp(NULL, NULL),
                     .listener = socket(AF_UNIX, SOCK_STREAM, 0),
                     .loop = loop_new()};
    bench->sockets[CLUSTER_CONTROL] = g_build_filename(bench->folder, "absent", NULL);
    bench->sockets[CLUSTER_TARGET] = g_build_filename(bench->folder, "api", NULL);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path, bench->sockets[CLUSTER_TARGET], sizeof address.sun_path);
    CHECK_INT(bind(bench->listener, (struct sockaddr *)&address, sizeof address), 0);
    CHECK_INT(listen(bench->listener, 8), 0);
    bench->proxy = proxy_new(bench->loop, bench->sockets);
    proxy_set_gate(bench->proxy, &bench->gate);
    return bench;
}

static void bench_free(Bench *bench) {
    proxy_free(bench->proxy);
    loop_free(bench->loop);
    close(bench->listener);
    g_unlink(bench->sockets[CLUSTER_TARGET]);
    g_rmdir(bench->folder);
    g_free(bench->sockets[CLUSTER_CONTROL]);
    g_free(bench->sockets[CLUSTER_TARGET]);
    g_free(bench->folder);
    g_string_free(bench->heard, TRUE);
    g_free(bench);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

enum { PATIENCE = 10000, GLANCE = 10 }; // turns of the loop

static bool is_readable(Bench *bench, int file, int turns) {
    while (poll(&(struct pollfd){file, POLLIN, 0}, 1, 0) == 0 && turns-- > 0)
        loop_serve(bench->loop, 1);
    return turns >= 0;
}

static void put(int file, const char *bytes, size_t length) {
    CHECK_INT(write(file, bytes, length), length);
}

// Up to the end of the connection, or until `end` has come. A NUL reads as `0`.
static char *get(Bench *bench, int file, const char *end) {
    GString *text = g_string_new("");
    char byte = 0;
    while ((end == NULL || !g_str_has_suffix(text->str, end)) &&
           is_readable(bench, file, PATIENCE) && read(file, &byte, 1) == 1)
        g_string_append_c(text, byte != '\0' ? byte : '0');
    if (end == NULL)
        close(file);
    return g_string_free(text, FALSE);
}

static int send_to(const char *url, const char *method, const char *path, const char *rest) {
    g_autoptr(GUri) uri = g_uri_parse(url, 0, NULL);
    CHECK_TEXT(g_uri_get_host(uri), "127.0.0.1");
    int client = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)g_uri_get_port(uri)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    CHECK_INT(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    g_autofree char *text =
        g_strdup_printf("%s %s%s HTTP/1.0\r\n%s", method, g_uri_get_path(uri), path, rest);
    put(client, text, strlen(text));
    return client;
}

static int ask(const Bench *bench, const char *method, const char *path, const char *rest) {
    g_autofree char *url = proxy_url(bench->proxy, PROCESS_PROVIDER, CLUSTER_TARGET);
    return send_to(url, method, path, rest);
}

// Takes the next request's head, and begins an answer.
static int answer(Bench *bench, const char *text, char **head) {
    CU_ASSERT_FATAL(is_readable(bench, bench->listener, PATIENCE));
    int server = accept(bench->listener, NULL, NULL);
    g_autofree char *own = get(bench, server, "\r\n\r\n");
    if (head != NULL)
        *head = g_steal_pointer(&own);
    put(server, text, strlen(text));
    return server;
}

static void await_gate(Bench *bench, const char *heard) {
    for (int i = 0; i < PATIENCE && bench->heard->len < strlen(heard); i++)
        loop_serve(bench->loop, 1);
    CHECK_TEXT(bench->heard->str, heard);
}

TEST(a_request_passes_without_its_secret_and_its_credentials) {
    g_autoptr(Bench) bench = bench_new();
    int client =
        ask(bench, "PUT", "/api/v1/nodes/a?x=%2F",
            "Authorization: Bearer hush\r\nUser-Agent: me\r\nContent-Length: 4\r\n\r\nbody");
    g_autofree char *head = NULL;
    int server = answer(bench, "HTTP/1.0 409 Conflict\r\nRetry-After: 3\r\n\r\nno", &head);
    g_autofree char *body = get(bench, server, "body");
    close(server);
    g_autofree char *reply = get(bench, client, NULL);
    CHECK_TEXT(head,
               "PUT /api/v1/nodes/a?x=%2F HTTP/1.0\r\nHost: localhost\r\nContent-Length: 4\r\n"
               "User-Agent: me\r\n\r\n");
    CHECK_TEXT(body, "body");
    CHECK_CONTAINS(reply, " 409 Conflict\r\nRetry-After: 3\r\n");
    CU_ASSERT(g_str_has_suffix(reply, "\r\n\r\nno"));
    await_gate(bench, "asked 409 ");
}

TEST(a_stranger_is_refused) {
    g_autoptr(Bench) bench = bench_new(), other = bench_new();
    g_autofree char *url = proxy_url(bench->proxy, PROCESS_MCM, CLUSTER_TARGET),
                    *others = proxy_url(other->proxy, PROCESS_MCM, CLUSTER_TARGET);
    size_t secret = (size_t)(strchr(url + strlen("http://"), '/') - url);
    g_autofree char *bare = g_strndup(url, secret), *part = g_strndup(url, secret + 20),
                    *nameless = g_strndup(url, (size_t)(strrchr(url, '/') - url)),
                    *foreign = g_strconcat(bare, strchr(others + strlen("http://"), '/'), NULL);
    const char *wrong[] = {bare, part, nameless, foreign};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        g_autofree char *reply =
            get(bench, send_to(wrong[i], "GET", "/api/v1/nodes", "\r\n"), NULL);
        CHECK_CONTAINS(reply, " 403 ");
    }
    CU_ASSERT(!is_readable(bench, bench->listener, GLANCE));
    await_gate(bench, "");
}

TEST(a_failed_request_takes_no_effect_and_an_unanswered_one_does) {
    g_autoptr(Bench) bench = bench_new();
    bench->fate = (Fate){.error = API_CONFLICT};
    g_autofree char *failed = get(bench, ask(bench, "DELETE", "/api/v1/nodes/a", "\r\n"), NULL);
    CHECK_CONTAINS(failed, "\"reason\":\"Conflict\",\"code\":409");
    CU_ASSERT(!is_readable(bench, bench->listener, GLANCE));
    bench->fate = (Fate){.loses_answer = true};
    int client = ask(bench, "DELETE", "/api/v1/nodes/a", "\r\n");
    close(answer(bench, JSON_HEAD "{}", NULL));
    g_autofree char *lost = get(bench, client, NULL);
    CHECK_CONTAINS(lost, "\"code\":500");
    await_gate(bench, "asked 409 asked 200 ");
}

TEST(without_a_server_the_answer_is_a_bad_gateway) {
    g_autoptr(Bench) bench = bench_new();
    g_autofree char *url = proxy_url(bench->proxy, PROCESS_MCM, CLUSTER_CONTROL),
                    *reply = get(bench, send_to(url, "GET", "/version", "\r\n"), NULL);
    CHECK_CONTAINS(reply, " 502 ");
}

TEST(a_delayed_request_goes_once_the_faults_end) {
    g_autoptr(Bench) bench = bench_new();
    bench->fate = (Fate){.delay = HOUR};
    int client = ask(bench, "GET", "/api/v1/nodes/a", "\r\n");
    await_gate(bench, "asked ");
    CU_ASSERT(!is_readable(bench, bench->listener, GLANCE));
    proxy_set_gate(bench->proxy, NULL);
    close(answer(bench, JSON_HEAD "{}", NULL));
    g_autofree char *reply = get(bench, client, NULL);
    CHECK_CONTAINS(reply, " 200 ");
}

TEST(watches_pass_unchanged_however_they_are_cut) {
    static const char json[] = EVENT("ADDED", "a", "1") EVENT("BOOKMARK", "", "2"),
                      protobuf[] = "\0\0\0\x07\x0a\x05"
                                   "ADDED"
                                   "\0\0\0\x03\n\n\xff";
    const struct {
        const char *type, *as_read;
        Bytes stream;
    } watches[] = {{"application/json", json, {json, sizeof json - 1}},
                   {"application/vnd.kubernetes.protobuf;stream=watch",
                    "000\x07\x0a\x05"
                    "ADDED"
                    "000\x03\n\n\xff",
                    {protobuf, sizeof protobuf - 1}}};
    for (size_t i = 0; i < COUNT_OF(watches); i++) {
        g_autoptr(Bench) bench = bench_new();
        g_autofree char *head =
            g_strdup_printf("HTTP/1.0 200 OK\r\nContent-Type: %s\r\n\r\n", watches[i].type);
        int client = ask(bench, "GET", "/api/v1/nodes?watch=true", "\r\n"),
            server = answer(bench, head, NULL);
        g_autofree char *reply = get(bench, client, "\r\n\r\n");
        CHECK_CONTAINS(reply, watches[i].type);
        CU_ASSERT(proxy_is_watching(bench->proxy, PROCESS_PROVIDER, API_NODE));
        CU_ASSERT(!proxy_is_watching(bench->proxy, PROCESS_MCM, API_NODE));
        for (size_t at = 0; at < watches[i].stream.length; at++) {
            put(server, watches[i].stream.data + at, 1);
            loop_serve(bench->loop, 0);
        }
        close(server);
        g_autofree char *events = get(bench, client, NULL);
        CHECK_TEXT(events, watches[i].as_read);
    }
}

TEST(a_late_event_holds_back_those_behind_it_and_a_pause_merges_modifications) {
    for (int merges = 0; merges < 2; merges++) {
        g_autoptr(Bench) bench = bench_new();
        bench->hold = (Hold){HOUR, merges};
        int client = ask(bench, "GET", "/api/v1/nodes?watch=true", "\r\n"),
            server = answer(bench,
                            JSON_HEAD EVENT("ADDED", "a", "1") EVENT("MODIFIED", "a", "2")
                                EVENT("MODIFIED", "b", "3") EVENT("MODIFIED", "a", "4"),
                            NULL);
        g_free(get(bench, client, "\r\n\r\n"));
        await_gate(bench, "asked a a b a ");
        bench->hold = (Hold){0};
        put(server, EVENT("DELETED", "c", "5"), strlen(EVENT("DELETED", "c", "5")));
        close(server);
        await_gate(bench, "asked a a b a c ");
        CU_ASSERT(!is_readable(bench, client, GLANCE));
        proxy_set_gate(bench->proxy, NULL);
        g_autofree char *events = get(bench, client, NULL),
                        *expected = g_strconcat(
                            EVENT("ADDED", "a", "1"), merges ? "" : EVENT("MODIFIED", "a", "2"),
                            EVENT("MODIFIED", "b", "3") EVENT("MODIFIED", "a", "4")
                                EVENT("DELETED", "c", "5"),
                            NULL);
        CHECK_TEXT(events, expected);
    }
}

TEST(a_watch_ends_with_its_client_and_what_it_held_is_late_in_the_next) {
    g_autoptr(Bench) bench = bench_new();
    bench->hold = (Hold){.delay = HOUR};
    int client = ask(bench, "GET", "/api/v1/nodes?watch=true", "\r\n"),
        server = answer(bench, JSON_HEAD EVENT("ADDED", "a", "1"), NULL);
    g_free(get(bench, client, "\r\n\r\n"));
    await_gate(bench, "asked a ");
    close(client);
    g_free(get(bench, server, NULL));
    CU_ASSERT(!proxy_is_watching(bench->proxy, PROCESS_PROVIDER, API_NODE));
    bench->hold = (Hold){0};
    client = ask(bench, "GET", "/api/v1/nodes?watch=true", "\r\n");
    close(answer(bench, JSON_HEAD EVENT("ADDED", "a", "1") EVENT("ADDED", "b", "2"), NULL));
    g_free(get(bench, client, "\r\n\r\n"));
    await_gate(bench, "asked a asked b ");
    CU_ASSERT(!is_readable(bench, client, GLANCE));
    proxy_set_gate(bench->proxy, NULL);
    g_autofree char *events = get(bench, client, NULL);
    CHECK_TEXT(events, EVENT("ADDED", "a", "1") EVENT("ADDED", "b", "2"));
}
