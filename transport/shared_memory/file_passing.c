#include "transport/shared_memory/file_passing.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

uint32_t namespaces_of_process(void)
{
    static const char *const kinds[] = {"/proc/self/ns/pid", "/proc/self/ns/user",
                                        "/proc/self/ns/ipc"};
    uint64_t hash = hash_word(0, geteuid());
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        struct stat space = {0};
        stat(kinds[i], &space);
        hash = hash_word(hash, space.st_ino);
    }
    return (uint32_t)(hash >> 32);
}

int file_open_of(int pid, int file)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, file);
    return open(path, O_RDWR | O_CLOEXEC);
}

static struct sockaddr_un socket_address(int place, file_offer offer)
{
    static const char *const folders[SOCKET_PLACES] = {"", "/dev/shm", "/tmp"};
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/libcoll-%016" PRIx64, folders[place],
             offer.name);
    if (place == 0)
        address.sun_path[0] = '\0';
    return address;
}

static int open_socket(int flags)
{
    return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | flags, 0);
}

void file_server_open(file_server *server)
{
    bool has_offer = getentropy(&server->offer, sizeof server->offer) == 0;
    for (int place = 0; place < SOCKET_PLACES; place++) {
        struct sockaddr_un address = socket_address(place, server->offer);
        int listener = has_offer ? open_socket(SOCK_NONBLOCK) : -1;
        if (listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) != 0) {
            close(listener);
            listener = -1;
        }
        if ((server->sockets[place] = listener) >= 0)
            listen(listener, SOMAXCONN);
    }
}

/* The server's answer: the descriptors, and a byte with one bit for each file that is present. */
typedef struct parcel {
    unsigned char present;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(NODE_FILES * sizeof(int))];
    struct msghdr message;
} parcel;

static void parcel_prepare(parcel *empty)
{
    *empty = (parcel){.data = {&empty->present, 1},
                      .message = {.msg_iov = &empty->data,
                                  .msg_iovlen = 1,
                                  .msg_control = empty->control,
                                  .msg_controllen = sizeof empty->control}};
}

static void send_files(int link, const int files[NODE_FILES])
{
    parcel answer;
    parcel_prepare(&answer);
    struct cmsghdr *rights = (struct cmsghdr *)answer.control;
    size_t bytes = 0;
    for (int i = 0; i < NODE_FILES; i++) {
        if (files[i] < 0)
            continue;
        answer.present |= (unsigned char)(1 << i);
        memcpy(CMSG_DATA(rights) + bytes, &files[i], sizeof(int));
        bytes += sizeof(int);
    }
    *rights = (struct cmsghdr){CMSG_LEN(bytes), SOL_SOCKET, SCM_RIGHTS};
    answer.message.msg_controllen = CMSG_SPACE(bytes);
    sendmsg(link, &answer.message, MSG_NOSIGNAL);
}

void file_server_finish(file_server *server, const int files[NODE_FILES])
{
    for (int place = 0; place < SOCKET_PLACES; place++) {
        int listener = server->sockets[place];
        if (listener < 0)
            continue;
        if (place > 0)
            unlink(socket_address(place, server->offer).sun_path);
        for (int link; (link = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(link)) {
            uint64_t told;
            if (recv(link, &told, sizeof told, MSG_DONTWAIT) == sizeof told &&
                told == server->offer.secret)
                send_files(link, files);
        }
        close(listener);
    }
}

int file_request(file_offer offer)
{
    for (int place = 0; place < SOCKET_PLACES; place++) {
        struct sockaddr_un address = socket_address(place, offer);
        /* The connect must not block on a full queue, since the server accepts only after all
         * requests have been made. */
        int link = open_socket(SOCK_NONBLOCK);
        if (link < 0)
            break;
        if (connect(link, (struct sockaddr *)&address, sizeof address) == 0 &&
            send(link, &offer.secret, sizeof offer.secret, MSG_NOSIGNAL) > 0)
            return link;
        close(link);
    }
    return -1;
}

bool file_receive(int socket, int files[NODE_FILES])
{
    parcel answer;
    parcel_prepare(&answer);
    ssize_t got = recvmsg(socket, &answer.message, MSG_CMSG_CLOEXEC);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return false;
    const struct cmsghdr *rights = got > 0 ? CMSG_FIRSTHDR(&answer.message) : NULL;
    size_t offset = 0;
    for (int i = 0; i < NODE_FILES; i++) {
        files[i] = -1;
        if (rights && answer.present >> i & 1 && CMSG_LEN(offset) < rights->cmsg_len) {
            memcpy(&files[i], CMSG_DATA(rights) + offset, sizeof(int));
            offset += sizeof(int);
        }
    }
    close(socket);
    return true;
}
