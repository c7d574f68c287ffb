! Every collective and every kind of wait, through the binding that BINDING picks:
! 1 for mpif.h, 2 for the mpi module, 3 for mpi_f08.
#if BINDING == 3
#define HANDLE(kind) type(kind)
#define TAG_OF(i) statuses(i)%MPI_TAG
#else
#define HANDLE(kind) integer
#define TAG_OF(i) statuses(MPI_TAG, i)
#endif
#define CHECK(condition) if (.not. (condition)) call failed(__LINE__)
program bindings
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
#if BINDING == 3
  type(MPI_Status) :: statuses(2)
#else
  integer :: statuses(MPI_STATUS_SIZE, 2)
#endif
  integer, parameter :: n = 3
  HANDLE(MPI_Comm) :: comm
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Datatype) :: types(n), absolute
  integer :: rank, e, i, found, indices(2), ones(n), steps(n)
  integer, volatile :: one, many(n), more(n), received
  integer(MPI_ADDRESS_KIND) :: address(1)
  double precision :: pair(2)
  complex :: z
  logical :: flag

  call MPI_Init(e)
  call MPI_Comm_split(MPI_COMM_WORLD, 0, 0, comm, e)
  call MPI_Comm_set_name(comm, 'fortran', e)
  call MPI_Comm_rank(comm, rank, e)
  ones = 1
  steps = [0, 1, 2]
  types = MPI_INTEGER

  call MPI_Ibarrier(comm, requests(1), e)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE, e)
  CHECK(requests(1) == MPI_REQUEST_NULL .and. e == MPI_SUCCESS)
  call MPI_Barrier(comm, e)

  one = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, one, 1, MPI_INTEGER, MPI_SUM, comm, e)
  CHECK(one == 6)
  pair = [dble(min(rank, 1)), dble(rank)]
  call MPI_Allreduce(MPI_IN_PLACE, pair, 1, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, comm, e)
  CHECK(all(nint(pair) == [1, 1]))
  z = (0, 1)
  call MPI_Allreduce(MPI_IN_PLACE, z, 1, MPI_COMPLEX, MPI_PROD, comm, e)
  CHECK(abs(z - (0, -1)) < 1e-6)
  flag = rank == 1
  call MPI_Allreduce(MPI_IN_PLACE, flag, 1, MPI_LOGICAL, MPI_LOR, comm, e)
  CHECK(flag)

  one = rank
  call MPI_Get_address(one, address(1), e)
  call MPI_Type_create_hindexed(1, ones, address, MPI_INTEGER, absolute, e)
  call MPI_Type_commit(absolute, e)
  call MPI_Bcast(MPI_BOTTOM, 1, absolute, 2, comm, e)
  CHECK(one == 2)

  call MPI_Reduce(rank, one, 1, MPI_INTEGER, MPI_SUM, 1, comm, e)
  CHECK(rank /= 1 .or. one == 3)
  call MPI_Scan(ones, one, 1, MPI_INTEGER, MPI_SUM, comm, e)
  CHECK(one == rank + 1)
  call MPI_Exscan(ones, one, 1, MPI_INTEGER, MPI_SUM, comm, e)
  CHECK(rank == 0 .or. one == rank)
  call MPI_Reduce_scatter(steps, one, ones, MPI_INTEGER, MPI_SUM, comm, e)
  CHECK(one == 3 * rank)
  many = steps + 1
  call MPI_Reduce_scatter_block(MPI_IN_PLACE, many, 1, MPI_INTEGER, MPI_SUM, comm, e)
  CHECK(many(1) == 3 * rank + 3)

  call MPI_Gather(rank, 1, MPI_INTEGER, many, 1, MPI_INTEGER, 0, comm, e)
  CHECK(rank /= 0 .or. all(many == steps))
  call MPI_Gatherv(rank, 1, MPI_INTEGER, many, ones, 2 - steps, MPI_INTEGER, 0, comm, e)
  CHECK(rank /= 0 .or. all(many == 2 - steps))
  call MPI_Scatter(many, 1, MPI_INTEGER, one, 1, MPI_INTEGER, 0, comm, e)
  CHECK(one == 2 - rank)
  call MPI_Scatterv(many, ones, 2 - steps, MPI_INTEGER, one, 1, MPI_INTEGER, 0, comm, e)
  CHECK(one == rank)
  many = 10 * rank
  call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, many, 1, MPI_INTEGER, comm, e)
  CHECK(all(many == 10 * steps))
  call MPI_Allgatherv(rank, 1, MPI_INTEGER, many, ones, 2 - steps, MPI_INTEGER, comm, e)
  CHECK(all(many == 2 - steps))
  many = 10 * rank + steps
  call MPI_Alltoall(many, 1, MPI_INTEGER, more, 1, MPI_INTEGER, comm, e)
  CHECK(all(more == 10 * steps + rank))
  call MPI_Alltoallv(more, ones, steps, MPI_INTEGER, many, ones, 2 - steps, MPI_INTEGER, comm, e)
  CHECK(all(many == 10 * rank + 2 - steps))
  call MPI_Alltoallw(many, ones, 8 - 4 * steps, types, more, ones, 8 - 4 * steps, types, comm, e)
  CHECK(all(more == 10 * (2 - steps) + rank))

  ! The host's receive ends only after the collective, so libcoll's request is the one to be found.
  do i = 1, 6
    one = rank + i
    call MPI_Irecv(received, 1, MPI_INTEGER, rank, i, comm, requests(1), e)
    call MPI_Iallreduce(MPI_IN_PLACE, one, 1, MPI_INTEGER, MPI_SUM, comm, requests(2), e)
    found = 2
    flag = .false.
    do while (requests(2) /= MPI_REQUEST_NULL .and. i < 6 .and. .not. flag)
      select case (i)
      case (1)
        call MPI_Waitany(2, requests, found, MPI_STATUS_IGNORE, e)
      case (2)
        call MPI_Testany(2, requests, found, flag, MPI_STATUS_IGNORE, e)
      case (3)
        call MPI_Waitsome(2, requests, found, indices, statuses, e)
        found = found * indices(1)
      case (4)
        call MPI_Test(requests(2), flag, MPI_STATUS_IGNORE, e)
      case (5)
        call MPI_Request_get_status(requests(2), flag, MPI_STATUS_IGNORE, e)
      end select
    end do
    CHECK(found == 2)
    call MPI_Send(i, 1, MPI_INTEGER, rank, i, comm, e)
    call MPI_Waitall(2, requests, statuses, e)
    CHECK(one == 3 + 3 * i .and. received == i .and. TAG_OF(1) == i)
    CHECK(requests(1) == MPI_REQUEST_NULL .and. requests(2) == MPI_REQUEST_NULL)
  end do

#ifdef HAS_PERSISTENT
  call MPI_Allreduce_init(MPI_IN_PLACE, one, 1, MPI_INTEGER, MPI_SUM, comm, MPI_INFO_NULL, requests(1), e)
  call MPI_Barrier_init(comm, MPI_INFO_NULL, requests(2), e)
  one = 1
  call MPI_Startall(2, requests, e)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  call MPI_Start(requests(1), e)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE, e)
  CHECK(one == 9)
  call MPI_Request_free(requests(1), e)
  call MPI_Request_free(requests(2), e)
#endif

#if BINDING == 3
  call MPI_Barrier(comm)
#endif
  call MPI_Comm_free(comm, e)
  call MPI_Finalize(e)
  if (rank == 0) print '(a)', 'passed on 3 ranks'
contains
  subroutine failed(line)
    integer, intent(in) :: line
    print *, 'failed at line', line
    error stop
  end subroutine
end program
