/* The client of PMI-1, which collrun, Hydra and srun --mpi=pmi2 serve. Values are text of limited
 * length, so bytes travel as hexadecimal, in pieces. */
#include "transport/bootstrap/protocols.h"

#include "support/basics.h"
#include "transport/bootstrap/pmi_wire.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* PIECE_BYTES is chosen so that a piece in hexadecimal, with the rest of its line, fits in the 1024
 * bytes that servers expect. */
enum { PIECE_BYTES = 448, NAME_BYTES = 257, REQUEST_BYTES = 2 * PIECE_BYTES + 2 * NAME_BYTES };

typedef struct pmi {
    FILE *server;
    char *reply;
    size_t reply_room, piece_bytes;
    int rank, size, round;
    char store[NAME_BYTES];
} pmi;

/* A process must not join twice: by then, the number in PMI_FD may belong to another file. */
static bool joined_before;

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text && *text ? (int)strtol(text, NULL, 10) : -1;
}

bool pmi_is_offered(void)
{
    struct stat file;
    return joined_before || getenv("PMI_PORT") ||
           (fstat(number_in("PMI_FD"), &file) == 0 && S_ISSOCK(file.st_mode));
}

static coll_status lost_launcher(void)
{
    return fail(COLL_ERROR_SYSTEM, "the launcher has closed its connection");
}

static coll_status expect(pmi *client, const char *answer)
{
    /* getline is avoided here, because it drops half a line when a signal interrupts it. */
    size_t used = 0;
    while (used == 0 || client->reply[used - 1] != '\n') {
        if (client->reply_room - used < REQUEST_BYTES) {
            size_t room = 2 * client->reply_room + REQUEST_BYTES;
            char *grown = realloc(client->reply, room);
            if (!grown)
                return fail_for_memory();
            client->reply = grown;
            client->reply_room = room;
        }
        int letter = getc_unlocked(client->server);
        if (letter != EOF)
            client->reply[used++] = (char)letter;
        else if (ferror(client->server) && errno == EINTR)
            clearerr(client->server);
        else
            return lost_launcher();
    }
    client->reply[used - 1] = '\0';
    if (!pmi_says(client->reply, "cmd", answer) || pmi_number(client->reply, "rc", 0) != 0)
        return fail(COLL_ERROR_SYSTEM, "the launcher said \"%.200s\" where PMI-1 has %s",
                    client->reply, answer);
    return COLL_OK;
}

__attribute__((format(printf, 3, 4))) static coll_status ask(pmi *client, const char *answer,
                                                             const char *format, ...)
{
    char request[REQUEST_BYTES];
    va_list arguments;
    va_start(arguments, format);
    ssize_t length = vsnprintf(request, sizeof request, format, arguments);
    va_end(arguments);
    for (ssize_t done = 0; done < length;) {
        ssize_t sent = send(fileno(client->server), request + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return lost_launcher();
        done += sent > 0 ? sent : 0;
    }
    return expect(client, answer);
}

static coll_status put_piece(pmi *client, size_t offset, const unsigned char *data, size_t bytes)
{
    static const char digits[] = "0123456789abcdef";
    char text[2 * PIECE_BYTES];
    for (size_t i = 0; i < bytes; i++) {
        text[2 * i] = digits[data[i] >> 4];
        text[2 * i + 1] = digits[data[i] & 15];
    }
    return ask(client, "put_result", "cmd=put kvsname=%s key=coll-%d-%zu-%d value=%.*s\n",
               client->store, client->round, offset, client->rank, (int)(2 * bytes), text);
}

static int digit_value(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

/* Decodes the reply's value, which has `bytes` for each of `ranks` ranks, into places that are
 * `stride` apart. */
static coll_status decode(const pmi *client, int ranks, unsigned char *place, size_t bytes,
                          size_t stride)
{
    pmi_field value = pmi_find(client->reply, "value");
    if ((size_t)value.length != 2 * bytes * ranks)
        return fail(COLL_ERROR_MISMATCH,
                    "the ranks traded data of different lengths. Do all use the same libcoll?");
    for (int rank = 0; rank < ranks; rank++, place += stride)
        for (size_t i = 0; i < bytes; i++, value.text += 2)
            place[i] =
                (unsigned char)(digit_value(value.text[0]) * 16 + digit_value(value.text[1]));
    return COLL_OK;
}

static coll_status get_pieces(pmi *client, size_t offset, unsigned char *all, size_t bytes,
                              size_t stride)
{
    coll_status status = COLL_OK;
    if (strncmp(client->store, PMI_COLLRUN_STORE, strlen(PMI_COLLRUN_STORE)) == 0) {
        status = ask(client, "get_result", "cmd=get_all key=coll-%d-%zu\n", client->round, offset);
        return status ? status : decode(client, client->size, all + offset, bytes, stride);
    }
    for (int rank = 0; rank < client->size && !status; rank++) {
        status = ask(client, "get_result", "cmd=get kvsname=%s key=coll-%d-%zu-%d\n", client->store,
                     client->round, offset, rank);
        if (!status)
            status = decode(client, 1, all + rank * stride + offset, bytes, stride);
    }
    return status;
}

static coll_status pmi_allgather(void *context, const void *mine, void *all, size_t bytes)
{
    pmi *client = context;
    size_t piece = client->piece_bytes;
    coll_status status = COLL_OK;
    client->round++;
    for (size_t at = 0; at < bytes && !status; at += piece)
        status =
            put_piece(client, at, (const unsigned char *)mine + at, smaller(piece, bytes - at));
    if (!status)
        status = ask(client, "barrier_out", "cmd=barrier_in\n");
    for (size_t at = 0; all && at < bytes && !status; at += piece)
        status = get_pieces(client, at, all, smaller(piece, bytes - at), bytes);
    return status;
}

static void release(pmi *client)
{
    if (client->server)
        fclose(client->server);
    free(client->reply);
    free(client);
}

static void pmi_close(void *context)
{
    ask(context, "finalize_ack", "cmd=finalize\n");
    release(context);
}

/* The launcher does not answer an abort: it closes the connection, or ends this process. */
static void pmi_abort(void *context)
{
    ask(context, "", "cmd=abort exitcode=1\n");
}

static int connect_to(const char *place)
{
    const char *port = strrchr(place, ':');
    if (!port)
        return -1;
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(port - place), place);
    struct addrinfo *found, wanted = {.ai_socktype = SOCK_STREAM};
    if (getaddrinfo(host, port + 1, &wanted, &found) != 0)
        return -1;
    int link = -1;
    for (const struct addrinfo *way = found; way && link < 0; way = way->ai_next) {
        link = socket(way->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (link >= 0 && connect(link, way->ai_addr, way->ai_addrlen) != 0) {
            close(link);
            link = -1;
        }
    }
    freeaddrinfo(found);
    return link;
}

/* A server reached through PMI_PORT first sends three lines: the rank, the size and a debug
 * level. */
static coll_status introduce(pmi *client)
{
    coll_status status = ask(client, "initack", "cmd=initack pmiid=%d\n", number_in("PMI_ID"));
    for (int line = 0; line < 3 && !status && !(status = expect(client, "set")); line++) {
        client->rank = pmi_number(client->reply, "rank", client->rank);
        client->size = pmi_number(client->reply, "size", client->size);
    }
    return status;
}

static coll_status reach_server(pmi *client)
{
    const char *port = getenv("PMI_FD") ? NULL : getenv("PMI_PORT");
    int link = port ? connect_to(port) : number_in("PMI_FD");
    if (fcntl(link, F_SETFD, FD_CLOEXEC) != 0 || !(client->server = fdopen(link, "r")))
        return fail(COLL_ERROR_SYSTEM, "cannot reach the launcher through %s%s",
                    port ? "PMI_PORT=" : "PMI_FD", port ? port : "");
    client->rank = number_in("PMI_RANK");
    client->size = number_in("PMI_SIZE");
    coll_status status = port ? introduce(client) : COLL_OK;
    if (!status && (client->rank < 0 || client->rank >= client->size))
        return fail(COLL_ERROR_SYSTEM, "the launcher gave no valid PMI_RANK and PMI_SIZE");
    return status;
}

static coll_status join(pmi *client)
{
    coll_status status = reach_server(client);
    if (status ||
        (status = ask(client, "response_to_init", "cmd=init pmi_version=1 pmi_subversion=1\n")) ||
        (status = ask(client, "maxes", "cmd=get_maxes\n")))
        return status;
    int longest_value = pmi_number(client->reply, "vallen_max", 0) - 1;
    client->piece_bytes = fewer(more(longest_value / 2, 1), PIECE_BYTES);
    if ((status = ask(client, "my_kvsname", "cmd=get_my_kvsname\n")))
        return status;
    pmi_field name = pmi_find(client->reply, "kvsname");
    snprintf(client->store, sizeof client->store, "%.*s", name.length, name.text ? name.text : "");
    return COLL_OK;
}

coll_status bootstrap_from_pmi(bootstrap *opened)
{
    if (joined_before)
        return fail(COLL_ERROR_STATE, "a process can join its launcher's job only once");
    joined_before = true;
    pmi *client = calloc(1, sizeof *client);
    if (!client)
        return fail_for_memory();
    coll_status status = join(client);
    if (status)
        release(client);
    else
        *opened = (bootstrap){client->rank,      client->size, client,
                              pmi_allgather,     pmi_close,    .gather_to_receivers = pmi_allgather,
                              .abort = pmi_abort};
    return status;
}
