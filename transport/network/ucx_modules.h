/* Keeps libcoll's use of UCX from starting a GPU runtime. UCX loads its modules once in a process,
 * at the first query, and its CUDA module then calls cuInit. That would fix the visible devices
 * before the program has chosen them. libcoll gives UCX only host memory, so it needs no GPU
 * module. ucx_context.c is the caller. Only the first call acts, and any thread may make it. */
#ifndef TRANSPORT_NETWORK_UCX_MODULES_H
#define TRANSPORT_NETWORK_UCX_MODULES_H

/* Call it before any other use of UCX. It changes nothing if UCX has loaded a GPU module already,
 * or if the process has started a GPU runtime itself: UCX's other users may then need the modules.
 */
void ucx_leave_gpu_modules_out(void);

#endif
