/* The store of PMI-1, which Hydra, collrun and srun --mpi=pmi2 serve on the socket PMI_FD.
 *
 * libcoll cannot speak on that socket first: Slurm accepts only one "init", and the host may want
 * another version of the protocol. So during the host's init a thread relays the host's traffic,
 * and adds the announcement as soon as the host has introduced itself. Then the host has its socket
 * back. */
#include "mpi/preload/job_store.h"

#include "transport/bootstrap/pmi_wire.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 256, LONGEST_LINE = 1024 };

static const char barrier_request[] = "cmd=barrier_in\n";

static int pmi_fd; /* the number that the host knows */
static char store_name[LONGEST_NAME + 1];
static enum { UNTRIED, REFUSED, STORED, STORED_BEFORE_BARRIER } own_entry;

static struct {
    bool is_running;
    pthread_t thread;
    int to_launcher, to_host;
    ino_t hosts_end; /* the socket that replaces pmi_fd while the relay runs */
} relay;

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text && *text ? (int)strtol(text, NULL, 10) : -1;
}

/* A launcher may hand over a socket that does not block. */
static bool may_try_again(int fd, short event)
{
    return errno == EINTR || (errno == EAGAIN && poll(&(struct pollfd){fd, event}, 1, -1) != 0);
}

static bool send_all(int fd, const char *data, size_t bytes)
{
    while (bytes) {
        ssize_t sent = send(fd, data, bytes, MSG_NOSIGNAL);
        if (sent > 0) {
            data += sent;
            bytes -= (size_t)sent;
        } else if (!may_try_again(fd, POLLOUT)) {
            return false;
        }
    }
    return true;
}

/* Returns false for a reply that reports an error. */
static bool receive_reply(int launcher, char line[LONGEST_LINE])
{
    size_t used = 0;
    while (used < LONGEST_LINE - 1 && !memchr(line, '\n', used)) {
        ssize_t got = recv(launcher, line + used, LONGEST_LINE - 1 - used, 0);
        if (got > 0)
            used += (size_t)got;
        else if (got == 0 || !may_try_again(launcher, POLLIN))
            return false;
    }
    line[used] = '\0';
    return pmi_number(line, "rc", 0) == 0;
}

/* Replaces the request in `line` by its reply. */
static bool ask(int launcher, char line[LONGEST_LINE])
{
    return send_all(launcher, line, strlen(line)) && receive_reply(launcher, line);
}

/* A rank's entry about itself says that it has libcoll, and one about a neighbour whether it saw
 * the neighbour's. */
static bool put(int launcher, int rank, int about, bool value)
{
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "cmd=put kvsname=%s key=libcoll-%d-%d value=%d\n", store_name, rank,
             about, value);
    return ask(launcher, line);
}

/* Returns the value of the entry that `rank` has put about `about`, or -1 if there is none. */
static int get(int rank, int about)
{
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "cmd=get kvsname=%s key=libcoll-%d-%d\n", store_name, rank, about);
    return ask(pmi_fd, line) ? pmi_number(line, "value", -1) : -1;
}

static bool announce(int launcher, int rank)
{
    char line[LONGEST_LINE] = "cmd=get_my_kvsname\n";
    pmi_field name = ask(launcher, line) ? pmi_find(line, "kvsname") : (pmi_field){0};
    if (!name.length || name.length > LONGEST_NAME)
        return false;
    snprintf(store_name, sizeof store_name, "%.*s", name.length, name.text);
    return put(launcher, rank, rank, true);
}

static bool is_announced(int rank)
{
    return get(rank, rank) == true;
}

static bool see_each_other(int rank, int neighbour, bool saw_neighbour)
{
    if (!put(pmi_fd, rank, neighbour, saw_neighbour) || !saw_neighbour)
        return false;
    /* This rank's own entry is missing only once the launcher has gone. */
    int answer;
    while ((answer = get(neighbour, rank)) < 0 && is_announced(rank))
        usleep(200);
    return answer == true;
}

static bool barrier(void (*each_second)(void))
{
    char reply[LONGEST_LINE];
    if (!send_all(pmi_fd, barrier_request, strlen(barrier_request)))
        return false;
    while (poll(&(struct pollfd){pmi_fd, POLLIN}, 1, 1000) == 0)
        each_second();
    return receive_reply(pmi_fd, reply);
}

/* A host awaits each reply before its next request, so a short request arrives alone and whole. */
static void before_request(const char *request, int rank)
{
    static bool speaks_pmi_1;
    if (own_entry == UNTRIED && speaks_pmi_1)
        own_entry = announce(relay.to_launcher, rank) ? STORED : REFUSED;
    if (pmi_says(request, "cmd", "init"))
        speaks_pmi_1 = pmi_says(request, "pmi_version", "1");
    /* Match the whole line: a barrier of only some ranks has further fields. */
    if (own_entry == STORED && strcmp(request, barrier_request) == 0)
        own_entry = STORED_BEFORE_BARRIER;
}

static void *run_relay(void *own_rank)
{
    enum { HOST, LAUNCHER };
    struct pollfd ends[] = {{relay.to_host, POLLIN}, {relay.to_launcher, POLLIN}};
    while (poll(ends, 2, -1) >= 0 || errno == EINTR) {
        int from = ends[HOST].revents ? HOST : LAUNCHER;
        char data[4 * LONGEST_LINE];
        ssize_t bytes = recv(ends[from].fd, data, sizeof data - 1, MSG_DONTWAIT);
        if (bytes < 0 && (errno == EAGAIN || errno == EINTR))
            continue;
        if (bytes <= 0)
            break;
        data[bytes] = '\0';
        if (from == HOST)
            before_request(data, *(int *)own_rank);
        if (!send_all(ends[!from].fd, data, (size_t)bytes))
            break;
    }
    /* If the launcher has gone, the host learns it as it would have. */
    shutdown(relay.to_host, SHUT_RDWR);
    return NULL;
}

/* The program's signals must not land on this thread. */
static bool start_thread(void)
{
    static int rank;
    rank = number_in("PMI_RANK");
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&relay.thread, NULL, run_relay, &rank) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void move_to_pmi_fd(int fd)
{
    dup3(fd, pmi_fd, fcntl(pmi_fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
}

static bool start_relay(void)
{
    int pair[2];
    struct stat end;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return false;
    relay.to_host = pair[0];
    relay.to_launcher = fcntl(pmi_fd, F_DUPFD_CLOEXEC, 0);
    bool started = relay.to_launcher >= 0 && fstat(pair[1], &end) == 0 && start_thread();
    if (started) {
        relay.hosts_end = end.st_ino;
        move_to_pmi_fd(pair[1]);
    } else {
        close(relay.to_host);
        if (relay.to_launcher >= 0)
            close(relay.to_launcher);
    }
    close(pair[1]);
    return started;
}

static void stop_relay(void)
{
    shutdown(relay.to_host, SHUT_RDWR);
    pthread_join(relay.thread, NULL);
    /* A host whose init failed may have closed the descriptor. */
    struct stat now;
    if (fstat(pmi_fd, &now) == 0 && S_ISSOCK(now.st_mode) && now.st_ino == relay.hosts_end)
        move_to_pmi_fd(relay.to_launcher);
    close(relay.to_host);
    close(relay.to_launcher);
}

static bool open_store(void)
{
    struct stat file;
    pmi_fd = number_in("PMI_FD");
    if (number_in("PMI_SIZE") <= 1 || number_in("PMI_RANK") < 0 || fstat(pmi_fd, &file) != 0 ||
        !S_ISSOCK(file.st_mode))
        return false;
    relay.is_running = start_relay();
    return true;
}

static announcement conclude(bool is_for_session, int *rank, int *size)
{
    if (!relay.is_running)
        return NOT_ANNOUNCED;
    stop_relay();
    *rank = number_in("PMI_RANK");
    *size = number_in("PMI_SIZE");
    if (own_entry != STORED)
        return own_entry == UNTRIED ? NO_STORE : own_entry == REFUSED ? NOT_ANNOUNCED : ANNOUNCED;
    /* On one node, MPICH 5's MPI_Init waits for the other ranks in shared memory. */
    return !is_for_session && number_in("MPI_LOCALNRANKS") == *size && is_announced(*rank)
               ? ANNOUNCED_WITHOUT_BARRIER
               : NO_STORE;
}

const job_store pmi_store = {open_store, conclude, is_announced, see_each_other, barrier};
