// A breadth-first search of a random maze.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

const ivec2 moves[4] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1));

void main() {
   uint closed = source[ID] & source[ID + 16] | 1u, queue[25], head = 0, tail = 1, sum = 0;
   queue[0] = 0;
   while (head < tail) {
      uint cell = queue[head] & 255u, steps = queue[head++] >> 8;
      sum += steps * cell;
      for (int i = 0; i < 4; i++) {
         ivec2 to = ivec2(cell % 5, cell / 5) + moves[i];
         if (to != clamp(to, 0, 4)) continue;
         uint number = uint(to.y * 5 + to.x);
         if ((closed >> number & 1u) == 1) continue;
         closed |= 1u << number;
         queue[tail++] = number | steps + 1 << 8;
      }
   }
   result[ID] = sum * 32 + bitCount(closed);
}
