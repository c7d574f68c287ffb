! Rank 0 has a sum pending while it is in each of mpi_f08's calls for the host's own messages.
! Rank 1 sends only when it has the sum.
program pending
  use mpi_f08
  implicit none
  integer, parameter :: long = 262144
  integer, volatile :: values(long), received
  integer :: rank, way, found, indices(1)
  logical :: flag
  type(MPI_Comm) :: world
  type(MPI_Request) :: sum, requests(1)
  type(MPI_Message) :: message
  type(MPI_Status) :: statuses(1)

  call MPI_Init()
  world = MPI_COMM_WORLD
  call MPI_Comm_rank(world, rank)
  do way = 1, 10
    values = rank + 1
    if (rank == 1) call MPI_Recv(received, 1, MPI_INTEGER, 0, 0, world, MPI_STATUS_IGNORE)
    call MPI_Iallreduce(MPI_IN_PLACE, values, long, MPI_INTEGER, MPI_SUM, world, sum)
    if (rank == 0) then
      call MPI_Send(way, 1, MPI_INTEGER, 1, 0, world)
      call receive()
      if (received /= way .or. statuses(1)%MPI_TAG /= way) error stop
    end if
    call MPI_Wait(sum, MPI_STATUS_IGNORE)
    if (rank == 1) call MPI_Send(way, 1, MPI_INTEGER, 0, way, world)
    if (any(values /= 3)) error stop
  end do
  call MPI_Finalize()
  if (rank == 0) print '(a)', 'passed on 2 ranks'
contains
  subroutine receive()
    flag = .false.
    if (way <= 5) call MPI_Irecv(received, 1, MPI_INTEGER, 1, way, world, requests(1))
    select case (way)
    case (1)
      call MPI_Wait(requests(1), statuses(1))
    case (2)
      call MPI_Waitall(1, requests, statuses)
    case (3)
      call MPI_Waitany(1, requests, found, statuses(1))
    case (4)
      call MPI_Waitsome(1, requests, found, indices, statuses)
    case (5)
      do while (.not. flag)
        call MPI_Test(requests(1), flag, statuses(1))
      end do
    case (6)
      call MPI_Mprobe(1, way, world, message, statuses(1))
    case (7)
      do while (.not. flag)
        call MPI_Improbe(1, way, world, flag, message, statuses(1))
      end do
    case (8)
      call MPI_Probe(1, way, world, statuses(1))
    case (9)
      do while (.not. flag)
        call MPI_Iprobe(1, way, world, flag, statuses(1))
      end do
    end select
    if (way <= 5) then
      if (requests(1) /= MPI_REQUEST_NULL) error stop
    else if (way <= 7) then
      call MPI_Mrecv(received, 1, MPI_INTEGER, message, statuses(1))
    else
      call MPI_Recv(received, 1, MPI_INTEGER, 1, way, world, statuses(1))
    end if
  end subroutine
end program
