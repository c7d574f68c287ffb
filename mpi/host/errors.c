#include "mpi/host/errors.h"

#include "runtime/job/job.h"
#include "support/text/last_words.h"

static _Thread_local bool reason_is_said;

int error_from_runtime(coll_status status)
{
    static const int classes[] = {
        [COLL_ERROR_ARGUMENT] = MPI_ERR_ARG,  [COLL_ERROR_BUFFER] = MPI_ERR_BUFFER,
        [COLL_ERROR_COUNT] = MPI_ERR_COUNT,   [COLL_ERROR_TYPE] = MPI_ERR_TYPE,
        [COLL_ERROR_OP] = MPI_ERR_OP,         [COLL_ERROR_ROOT] = MPI_ERR_ROOT,
        [COLL_ERROR_MEMORY] = MPI_ERR_NO_MEM, [COLL_ERROR_MISMATCH] = MPI_ERR_NOT_SAME};
    /* The watchdog and COLL_CHECK print their own findings, once for the job, so do not repeat
     * them. */
    bool watched =
        status == COLL_ERROR_TIMEOUT || status == COLL_ERROR_PEER || status == COLL_ERROR_MISMATCH;
    if (!(watched && job_settings()->timeout > 0) &&
        !(status == COLL_ERROR_MISMATCH && job_settings()->check))
        say_last_words("%s", coll_error_message());
    reason_is_said = true;
    return status < LENGTH(classes) && classes[status] ? classes[status] : MPI_ERR_OTHER;
}

bool errors_are_fatal_on(MPI_Comm comm)
{
    MPI_Errhandler handler;
    if (PMPI_Comm_get_errhandler(comm, &handler) != MPI_SUCCESS)
        return false;
    bool is_fatal = handler == MPI_ERRORS_ARE_FATAL;
    PMPI_Errhandler_free(&handler);
    return is_fatal;
}

int error_raise(MPI_Comm comm, int error)
{
    if (!reason_is_said && errors_are_fatal_on(comm))
        say_last_words("%s", coll_error_message());
    reason_is_said = false;
    PMPI_Comm_call_errhandler(comm, error);
    return error;
}

void abort_if_out_of_step(void)
{
    if (!job_is_out_of_step())
        return;
    int rank;
    PMPI_Comm_rank(host_mpi.all, &rank);
    say_last_words("rank %d ends the job, since the others would wait for it: %s", rank,
                   coll_error_message());
    PMPI_Abort(host_mpi.all, MPI_ERR_NO_MEM);
}

void abort_for_memory(MPI_Comm comm)
{
    say_last_words("out of memory for a communicator");
    PMPI_Abort(comm, MPI_ERR_NO_MEM);
}
