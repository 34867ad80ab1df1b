// Quicksort with a stack of its own, through inout parameters.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

void swap(inout uint a, inout uint b) { uint kept = a; a = b; b = kept; }

int split(inout uint keys[12], int first, int last) {
   int wall = first;
   for (int i = first; i < last; i++) {
      if (keys[i] < keys[last]) {
         if (i != wall) swap(keys[i], keys[wall]);
         wall++;
      }
   }
   if (wall != last) swap(keys[wall], keys[last]);
   return wall;
}

void main() {
   uint keys[12];
   ivec2 stack[12];
   int depth = 0;
   for (int i = 0; i < 12; i++) keys[i] = source[ID * 12 + i] % 1000;
   stack[depth++] = ivec2(0, 11);
   do {
      ivec2 range = stack[--depth];
      int wall = split(keys, range.x, range.y);
      if (wall - 1 > range.x) stack[depth++] = ivec2(range.x, wall - 1);
      if (wall + 1 < range.y) stack[depth++] = ivec2(wall + 1, range.y);
   } while (depth > 0);
   for (int i = 0; i < 12; i++) result[ID * 12 + i] = keys[i];
}
