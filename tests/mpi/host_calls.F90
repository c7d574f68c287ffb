! Writes a file and makes point-to-point and one-sided calls, on two ranks. F08 selects mpi_f08.
program host_calls
#ifdef F08
    use mpi_f08
    implicit none
    type(MPI_File) :: file
    type(MPI_Win) :: window
#else
    use mpi
    implicit none
    integer :: file, window
#endif
    integer :: rank, error, got, numbers(250)
    ! A static array of this length is aligned, without which MPICH 4.0 misplaces one-sided calls.
    integer, volatile, save :: exposed(16)
    integer(MPI_OFFSET_KIND) :: offset
    integer(MPI_ADDRESS_KIND), parameter :: four = 4, zero = 0

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    numbers = rank + 1
    offset = 1000 * rank
    call MPI_File_open(MPI_COMM_WORLD, 'data', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, error)
    call MPI_File_write_at_all(file, offset, numbers, 250, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_close(file, error)

    call MPI_Sendrecv(rank, 1, MPI_INTEGER, 1 - rank, 0, got, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    if (got /= 1 - rank) stop 3

    exposed = 10
    call MPI_Win_create(exposed, four, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window, error)
    call MPI_Win_fence(0, window, error)
    call MPI_Get_accumulate(numbers, 1, MPI_INTEGER, got, 1, MPI_INTEGER, 1 - rank, zero, 1, MPI_INTEGER, MPI_SUM, window, error)
    call MPI_Win_fence(0, window, error)
    if (exposed(1) /= 12 - rank) stop 4
    call MPI_Win_free(window, error)

    call MPI_Barrier(MPI_COMM_WORLD, error)
    print *, 'passed on 2 ranks'
    call MPI_Finalize(error)
end program
