// A product of 8-wide matrices, by tiles in shared memory.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 4, local_size_y = 4) in;

shared float left[4][4], right[4][4];

void main() {
   uvec2 at = gl_GlobalInvocationID.xy, own = gl_LocalInvocationID.xy;
   float sum = 0;
   for (uint tile = 0; tile < 8; tile += 4) {
      left[own.y][own.x] = small(at.y * 8 + tile + own.x);
      right[own.y][own.x] = small(64 + (tile + own.y) * 8 + at.x);
      barrier();
      for (int k = 0; k < 4; k++) sum = fma(left[own.y][k], right[k][own.x], sum);
      barrier();
   }
   result[GROUP * 16 + gl_LocalInvocationIndex] = uint(int(sum));
}
