// Asynchronous copies and matrix instructions for the implicit GEMM. Each platform defines:
//
//   copy_or_zero()     2, 4, 8 or 16 aligned bytes to shared memory; zeros unless `valid`
//   copy_block()       the whole cube copies a multiple of 16 bytes; `signal` is from make_signals()
//   close_copies()     ends a batch of copies
//   await_batch()      waits until at most `pending` batches are in flight, and for a block's signal
//   admit_next_kernel()
//   load_fragment()    ldmatrix.x4: each unit names one row of 16 bytes
//   mma(), wgmma()     sums[16 x columns] += a[16 x 32 bytes] · b, for each 32 units. `b` is in shared
//                      memory, as [2 units of depth][columns][16 bytes]. Of an f32, only 11 bits are read.
//   open_wgmma(), close_wgmma(), await_wgmma(), pin()
//
// A unit holds, of each 8 columns, rows lane/4 and lane/4 + 8 of columns 2·(lane%4) and the next.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/prelude_nvidia.cuh"
#else
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/prelude_portable.cuh"
#endif
