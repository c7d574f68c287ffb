! The neighbourhood collectives on a ring of three ranks, through the binding that BINDING picks:
! 1 for mpif.h, 2 for the mpi module, 3 for mpi_f08.
#if BINDING == 3
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif
#define EXPECT(first, second) if (any(got /= [first, second])) error stop __LINE__; got = -1
program neighbors
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
  HANDLE(MPI_Comm) :: ring, graph
  HANDLE(MPI_Request) :: request
  HANDLE(MPI_Datatype) :: types(2)
  integer :: rank, left, right, e, ones(2), backwards(2)
  integer, volatile :: sent(2), got(2)
  integer(MPI_ADDRESS_KIND) :: addresses(2)

  call MPI_Init(e)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [3], [.true.], .false., ring, e)
  call MPI_Comm_rank(ring, rank, e)
  left = 10 * mod(rank + 2, 3)
  right = 10 * mod(rank + 1, 3)
  sent = [10 * rank, 10 * rank + 1]
  ones = 1
  backwards = [1, 0]
  addresses = [4, 0]
  types = MPI_INTEGER

  call MPI_Ineighbor_alltoall(sent, 1, MPI_INTEGER, got, 1, MPI_INTEGER, ring, request, e)
  call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  EXPECT(left + 1, right)
  call MPI_Neighbor_allgather(sent, 1, MPI_INTEGER, got, 1, MPI_INTEGER, ring, e)
  EXPECT(left, right)
  call MPI_Neighbor_allgatherv(sent, 1, MPI_INTEGER, got, ones, backwards, MPI_INTEGER, ring, e)
  EXPECT(right, left)
  call MPI_Neighbor_alltoallv(sent, ones, backwards, MPI_INTEGER, got, ones, backwards, MPI_INTEGER, ring, e)
  EXPECT(right + 1, left)

  call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, [left, left] / 10, ones, 2, [right, right] / 10, ones, &
                                      MPI_INFO_NULL, .false., graph, e)
  call MPI_Neighbor_alltoallw(sent, ones, addresses, types, got, ones, addresses, types, graph, e)
  EXPECT(left, left + 1)
#ifdef HAS_PERSISTENT
  call MPI_Neighbor_alltoall_init(sent, 1, MPI_INTEGER, got, 1, MPI_INTEGER, graph, MPI_INFO_NULL, request, e)
  call MPI_Start(request, e)
  call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  call MPI_Request_free(request, e)
  EXPECT(left + 1, left) ! MPICH 4.0 reverses repeated edges here, and libcoll follows it
#endif
  call MPI_Comm_free(graph, e)

  call MPI_Graph_create(MPI_COMM_WORLD, 3, [2, 4, 6], [1, 2, 2, 0, 0, 1], .false., graph, e)
  call MPI_Neighbor_alltoall(sent, 1, MPI_INTEGER, got, 1, MPI_INTEGER, graph, e)
  EXPECT(right + 1, left)
  call MPI_Comm_free(graph, e)
  call MPI_Comm_free(ring, e)
  call MPI_Finalize(e)
  if (rank == 0) print *, 'passed on 3 ranks'
end program
