/* The C API of tilesweep. Functions that return int give 0 on success, 2 for bad input and 3 for any other
 * failure; tilesweep_last_error() then has the message. No exception leaves them. */
#ifndef TILESWEEP_TILESWEEP_H
#define TILESWEEP_TILESWEEP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tilesweep_plan tilesweep_plan;

/* Chooses, compiles and loads. `problem` is such as "resize c=3 in=64x64 scale=2 mode=bilinear". `strategy`
 * is "table", "throughput", "latency", "autotune" or a blueprint's key=value words; NULL or "" is "table".
 * `device` is "cpu", "cuda:N" or "hip:N"; NULL or "" is the first GPU, else the CPU.
 * On failure *plan is NULL. */
int tilesweep_plan_create(const char* problem, const char* strategy, const char* device,
                          tilesweep_plan** plan);

/* The scratch memory that a launch needs on the plan's device, at any alignment. Often 0. */
size_t tilesweep_plan_workspace_bytes(const tilesweep_plan* plan);

/* Writes the output's n, c, height and width, in that order whatever the layout. */
int tilesweep_plan_output_shape(const tilesweep_plan* plan, int64_t shape[4]);

/* Enqueues the work on `stream`, a CUstream or hipStream_t; on the CPU it is done on return. `inputs` holds
 * the input, then the weight and the bias where the problem has them. Buffers are dense, on the plan's
 * device, and aligned at least to their element. Allocates nothing, never waits, can be captured in a graph,
 * and is safe from many threads, each with a workspace of its own. */
int tilesweep_plan_launch(const tilesweep_plan* plan, const void* const* inputs, void* output,
                          void* workspace, void* stream);

/* The blueprint, and where it came from. The text lives as long as the plan. */
const char* tilesweep_plan_describe(const tilesweep_plan* plan);

/* The plan's launches must have finished. NULL is allowed. */
void tilesweep_plan_destroy(tilesweep_plan* plan);

/* The message of this thread's latest failure, or "". It lives until the thread's next failure. */
const char* tilesweep_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
