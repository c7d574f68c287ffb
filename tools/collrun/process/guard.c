#include "tools/collrun/process/guard.h"

#include "support/status.h"
#include "support/time/running_clock.h"
#include "tools/collrun/base/host_name.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static const int forwarded[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                SIGUSR1, SIGUSR2, SIGTSTP, SIGCONT};

static pid_t proxy;
static volatile sig_atomic_t ending, seconds_ending;
static bool under_nohup;
static struct rlimit users_file_limit;

/* Runs before the libraries' constructors, since UCX's takes SIGHUP over. */
static void note_nohup(void)
{
    struct sigaction action;
    under_nohup = sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}
__attribute__((section(".preinit_array"), used)) static void (*const run_first)(void) = note_nohup;

bool signal_ends_job(int signal)
{
    return signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM;
}

static sigset_t watched_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < LENGTH(forwarded); i++)
        if (forwarded[i] != SIGHUP || !under_nohup)
            sigaddset(&set, forwarded[i]);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, GUARD_DIED);
    return set;
}

static void forward(int signal)
{
    int saved = errno;
    kill(proxy, signal);
    if (signal == SIGTSTP)
        raise(SIGSTOP);
    if (signal_ends_job(signal) && !ending) {
        ending = true;
        alarm(1);
    }
    errno = saved;
}

/* Counts the seconds of the grace period, so that a suspension of any length counts as one. The
 * alarms go on past the limit, in case one came just before a write that blocks. */
static void count_second(int signal)
{
    (void)signal;
    seconds_ending++;
    alarm(1);
}

static void become_proxy(pid_t guard)
{
    /* Put the proxy out of reach of the terminal's signals, and of a kill by group or by collrun's
     * name. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_NAME, "coll-proxy");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, GUARD_DIED);
    if (getppid() != guard)
        quit(EXIT_LAUNCH);
    getrlimit(RLIMIT_NOFILE, &users_file_limit);
    setrlimit(RLIMIT_NOFILE,
              &(struct rlimit){users_file_limit.rlim_max, users_file_limit.rlim_max});
    /* UCX logs to stdout, which is the ranks' alone. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

pid_t fork_proxy(void)
{
    sigset_t watched = watched_signals();
    sigprocmask(SIG_BLOCK, &watched, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGHUP, under_nohup ? SIG_IGN : SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t guard = getpid();
    if ((proxy = fork()) < 0)
        die(EXIT_LAUNCH, "cannot start a process on %s: %s", local_host_name(), strerror(errno));
    if (proxy == 0) {
        become_proxy(guard);
        return 0;
    }
    for (size_t i = 0; i < LENGTH(forwarded); i++)
        if (sigismember(&watched, forwarded[i]))
            sigaction(forwarded[i], &(struct sigaction){.sa_handler = forward}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_second}, NULL);
    sigprocmask(SIG_UNBLOCK, &watched, NULL);
    return proxy;
}

int proxy_signals(void)
{
    sigset_t watched = watched_signals();
    int signals = signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
    if (signals < 0)
        die(EXIT_LAUNCH, "cannot watch for signals: %s", strerror(errno));
    return signals;
}

bool guard_grace_is_over(void)
{
    return seconds_ending >= 2 * GRACE_SECONDS;
}

int guard_wait(void)
{
    /* The proxy is reaped only once no handler can signal its pid any more, as that may then be
     * reused. */
    siginfo_t ended;
    while (waitid(P_PID, proxy, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        if (guard_grace_is_over())
            kill(proxy, SIGKILL);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    int status = 0;
    waitpid(proxy, &status, 0);
    kill_descendants();
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    say("the proxy on %s %s", local_host_name(), ending_text(status).text);
    return EXIT_LAUNCH;
}

void become_child(const int streams[3])
{
    setpgid(0, 0);
    for (int i = 0; i < 3; i++)
        dup2(streams[i], i);
    for (size_t i = 0; i < LENGTH(forwarded); i++)
        if (forwarded[i] != SIGHUP)
            signal(forwarded[i], SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTTOU, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_NOFILE, &users_file_limit);
}

static pid_t parent_of(pid_t process)
{
    char text[256] = "";
    snprintf(text, sizeof text, "/proc/%d/stat", process);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, sizeof text - 1);
    close_file(&file);
    /* "pid (name) state parent ...", where the name may hold anything. */
    const char *name_end = length > 0 ? memrchr(text, ')', length) : NULL;
    return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

static int kill_children(void)
{
    int killed = 0;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        killed += process > 0 && parent_of(process) == getpid() && kill(process, SIGKILL) == 0;
    }
    if (processes)
        closedir(processes);
    return killed;
}

void kill_descendants(void)
{
    /* Each round orphans the next generation, which thereby becomes our children. One that is stuck
     * in the kernel dies when it gets out, and is not waited for. */
    running_clock clock = {0};
    double deadline = running_clock_read(&clock) + GRACE_SECONDS;
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;)
        if (reaped == 0) {
            if (kill_children() == 0 || running_clock_read(&clock) > deadline)
                return;
            usleep(1000);
        }
}

phrase signal_text(int signal)
{
    static const char *const names[] = {
        [SIGHUP] = "HUP",   [SIGINT] = "INT",   [SIGQUIT] = "QUIT", [SIGILL] = "ILL",
        [SIGTRAP] = "TRAP", [SIGABRT] = "ABRT", [SIGBUS] = "BUS",   [SIGFPE] = "FPE",
        [SIGKILL] = "KILL", [SIGUSR1] = "USR1", [SIGSEGV] = "SEGV", [SIGUSR2] = "USR2",
        [SIGPIPE] = "PIPE", [SIGALRM] = "ALRM", [SIGTERM] = "TERM", [SIGXCPU] = "XCPU",
        [SIGXFSZ] = "XFSZ", [SIGSYS] = "SYS"};
    phrase name;
    if ((size_t)signal < LENGTH(names) && names[signal])
        snprintf(name.text, sizeof name.text, "SIG%s", names[signal]);
    else
        snprintf(name.text, sizeof name.text, "signal %d", signal);
    return name;
}

phrase ending_text(int status)
{
    phrase text;
    if (WIFEXITED(status))
        snprintf(text.text, sizeof text.text, "exited with status %d", WEXITSTATUS(status));
    else
        snprintf(text.text, sizeof text.text, "was killed by %.20s",
                 signal_text(WTERMSIG(status)).text);
    return text;
}

void close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

bool open_pipe(int ends[2], int ours)
{
    return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[ours], F_SETFL, O_NONBLOCK) == 0;
}
