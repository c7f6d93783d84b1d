/* Doubles the width of a tiny image through libtilesweep.so. */
#include <stdio.h>
#include <tilesweep/tilesweep.h>

int main(void) {
  const float input[2] = {0, 4};
  const void* inputs[] = {input};
  float output[4];

  tilesweep_plan* plan;
  int failed = tilesweep_plan_create("resize c=1 in=1x2 out=1x4 mode=bilinear", "table", "cpu", &plan);
  if (!failed) failed = tilesweep_plan_launch(plan, inputs, output, NULL, NULL);
  if (failed) {
    fprintf(stderr, "%s\n", tilesweep_last_error());
  } else {
    printf("%s\n%g %g %g %g\n", tilesweep_plan_describe(plan), output[0], output[1], output[2], output[3]);
  }
  tilesweep_plan_destroy(plan);
  return failed;
}
