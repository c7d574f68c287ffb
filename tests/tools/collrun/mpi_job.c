/* A plain MPI program. Each rank prints its number, the sum of all numbers, the ranks that MPI
 * takes to share its node, and its program's number. With "cpus" it also prints
 * its binding. The last rank leaves early with "abort", "leave" or "crash". */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Over TCP, MPICH 4.0 hangs in MPI_Finalize, under any launcher, unless connections go both ways
 * and no rank enters it while another is still in MPI. So the ranks count themselves out in a file.
 */
static void fall_quiet(int size)
{
    char *bytes = calloc(2, size);
    MPI_Alltoall(bytes, 1, MPI_CHAR, bytes + size, 1, MPI_CHAR, MPI_COMM_WORLD);
    free(bytes);
    FILE *tally = fopen("/run/tally", "a");
    for (int lap = 1, found; tally && lap <= 2; lap++) {
        fputc('.', tally);
        for (; fseek(tally, 0, SEEK_END) == 0 && ftell(tally) < (long)lap * size; usleep(1000))
            if (lap == 1)
                MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    if (tally)
        fclose(tally);
}

static void print_binding(void)
{
    char line[1024];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strstr(line, "Cpus_allowed:"))
            fputs(line, stdout);
    if (status)
        fclose(status);
}

int main(int count, char **arguments)
{
    MPI_Init(&count, &arguments);
    int rank, size, sum, neighbours, *program, known;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *mode = count > 1 ? arguments[1] : "";
    if (rank == size - 1 && strcmp(mode, "abort") == 0)
        MPI_Abort(MPI_COMM_WORLD, 7);
    if (rank == size - 1 && strcmp(mode, "crash") == 0)
        raise(SIGKILL);
    if (rank == size - 1 && strcmp(mode, "leave") == 0)
        _exit(0);
    if (strcmp(mode, "cpus") == 0)
        print_binding();
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &neighbours);
    MPI_Comm_free(&node);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &known);
    printf("%d %d %d %d\n", rank, sum, neighbours, known ? *program : -1);
    fall_quiet(size);
    return MPI_Finalize();
}
