! The exact sum of <coll/coll.h> on an MPI communicator, for Fortran. Compile this file with the
! program, since modules differ between compilers and MPIs, and link with -lcoll.
module coll_exact_mpi
  use, intrinsic :: iso_c_binding, only: c_double, c_int64_t, c_size_t
  use mpi
  implicit none
  private
  public :: coll_mpi_exact_sum

  integer, parameter :: exact_words = 140 ! COLL_EXACT_WORDS

  interface
    subroutine coll_exact_add(accumulator, values, factors, count) bind(c)
      import :: c_double, c_int64_t, c_size_t
      integer(c_int64_t), intent(inout) :: accumulator(*)
      real(c_double), intent(in) :: values(*)
      real(c_double), intent(in), optional :: factors(*)
      integer(c_size_t), value :: count
    end subroutine

    real(c_double) function coll_exact_round(accumulator) bind(c)
      import :: c_double, c_int64_t
      integer(c_int64_t), intent(in) :: accumulator(*)
    end function
  end interface

contains

  ! sums(f) becomes the correctly rounded sum, over all ranks, of values(:, f), or of
  ! values(:, f) * factors(:, f). With mpi_f08, pass comm%MPI_VAL.
  subroutine coll_mpi_exact_sum(comm, values, count, fields, sums, ierror, factors)
    integer, intent(in) :: comm, count, fields
    real(c_double), intent(in) :: values(count, fields)
    real(c_double), intent(out) :: sums(fields)
    integer, intent(out) :: ierror
    real(c_double), intent(in), optional :: factors(count, fields)
    integer(c_int64_t), allocatable :: totals(:, :)
    integer :: field

    allocate (totals(exact_words, fields), source=0_c_int64_t)
    do field = 1, fields
      if (present(factors)) then
        call coll_exact_add(totals(:, field), values(:, field), factors(:, field), int(count, c_size_t))
      else
        call coll_exact_add(totals(:, field), values(:, field), count=int(count, c_size_t))
      end if
    end do
    call MPI_Allreduce(MPI_IN_PLACE, totals, size(totals), MPI_INTEGER8, MPI_SUM, comm, ierror)
    do field = 1, fields
      sums(field) = coll_exact_round(totals(:, field))
    end do
  end subroutine
end module
