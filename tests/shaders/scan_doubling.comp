// An inclusive prefix sum of vectors, by doubling.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;

shared uvec2 sums[gl_WorkGroupSize.x];

void main() {
   sums[LOCAL].x = source[2 * ID];
   sums[LOCAL].y = source[2 * ID + 1];
   for (uint gap = 1; gap < gl_WorkGroupSize.x; gap *= 2) {
      barrier();
      uvec2 before = LOCAL >= gap ? sums[LOCAL - gap] : uvec2(0);
      barrier();
      sums[LOCAL] += before;
   }
   result[2 * ID] = sums[LOCAL].x;
   result[2 * ID + 1] = sums[LOCAL].y;
}
