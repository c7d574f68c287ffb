/* FFTW-MPI rotates the phases of a wave in a periodic cube for a number of steps, each a transform
 * and its inverse. FFTW uses MPI_Alltoall only out of place, and otherwise sends pair by pair. */
#include <complex.h>
#include <fftw3-mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 32, PLANE = SIDE * SIDE };

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    fftw_mpi_init();
    ptrdiff_t planes, first;
    ptrdiff_t room = fftw_mpi_local_size_3d(SIDE, SIDE, SIDE, MPI_COMM_WORLD, &planes, &first);
    fftw_complex *wave = fftw_alloc_complex(room), *modes = fftw_alloc_complex(room);
    unsigned flags = FFTW_MEASURE | FFTW_DESTROY_INPUT;
    fftw_plan there = fftw_mpi_plan_dft_3d(SIDE, SIDE, SIDE, wave, modes, MPI_COMM_WORLD,
                                           FFTW_FORWARD, flags),
              back = fftw_mpi_plan_dft_3d(SIDE, SIDE, SIDE, modes, wave, MPI_COMM_WORLD,
                                          FFTW_BACKWARD, flags);
    for (ptrdiff_t i = 0; i < planes * PLANE; i++)
        wave[i] = (double)((first * PLANE + i) % 17);
    const double complex turns[] = {1.0 / SIDE / PLANE, (0.6 + 0.8 * I) / SIDE / PLANE};
    for (int step = 0; argc > 1 && step < atoi(argv[1]); step++) {
        fftw_execute(there);
        for (ptrdiff_t i = 0; i < planes * PLANE; i++)
            modes[i] *= turns[i % 2];
        fftw_execute(back);
    }
    double moment = 0;
    for (ptrdiff_t i = 0; i < planes * PLANE; i++)
        moment += creal(wave[i]) * (double)((first * PLANE + i) % 29);
    MPI_Allreduce(MPI_IN_PLACE, &moment, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (first == 0 && planes > 0)
        printf("answer %.12g\n", moment);
    return MPI_Finalize();
}
