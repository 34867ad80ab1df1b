// Three generations of Life, on a torus in each layer.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 4, local_size_y = 4, local_size_z = 2) in;

shared bool alive[2][4][4];

void main() {
   uvec3 at = gl_LocalInvocationID;
   uint cell = GROUP * 32 + gl_LocalInvocationIndex, history = 0;
   bool own = source[cell] % 3 == 0;
   for (int generation = 0; generation < 3; generation++) {
      alive[at.z][at.y][at.x] = own;
      barrier();
      int near = -int(own);
      for (uint i = 0; i < 9; i++) near += int(alive[at.z][(at.y + 3 + i / 3) % 4][(at.x + 3 + i % 3) % 4]);
      own = near == 3 || (own && near == 2);
      history = history * 16 + uint(near);
      barrier();
   }
   result[cell] = history * 2 + uint(own);
}
