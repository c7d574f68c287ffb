! A sum and a dot product whose bits are the same on any number of ranks.
!   mpifort PREFIX/include/coll/exact_mpi.f90 exact_sum.f90 -lcoll && mpirun -n 3 ./a.out
program exact_sum
  use mpi
  use coll_exact_mpi
  implicit none
  integer, parameter :: cells = 1000
  integer :: rank, ranks, cell, count, ierror
  double precision :: values(cells), total(1), total_of_squares(1)

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)

  count = 0
  do cell = rank + 1, cells, ranks
    count = count + 1
    values(count) = merge(1d0, -1d0, mod(cell, 2) == 1) * cell**3 / 7
  end do

  call coll_mpi_exact_sum(MPI_COMM_WORLD, values, count, 1, total, ierror)
  call coll_mpi_exact_sum(MPI_COMM_WORLD, values, count, 1, total_of_squares, ierror, factors=values)
  if (rank == 0) print '(2es26.17)', total, total_of_squares
  call MPI_Finalize(ierror)
end program
