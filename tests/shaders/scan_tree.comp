// An exclusive prefix sum, up a tree and down again.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 128) in;

shared uint tree[256];

void meet() { memoryBarrierShared(); barrier(); }

void main() {
   tree[2 * LOCAL] = source[2 * ID];
   tree[2 * LOCAL + 1] = source[2 * ID + 1];
   for (uint step = 1; step < 256; step *= 2) {
      meet();
      uint right = (LOCAL + 1) * step * 2 - 1;
      if (right < 256) tree[right] += tree[right - step];
   }
   if (LOCAL == 0) tree[255] = 0;
   for (uint step = 128; step > 0; step >>= 1) {
      meet();
      uint right = (LOCAL + 1) * step * 2 - 1;
      if (right >= 256) continue;
      uint left = tree[right - step];
      tree[right - step] = tree[right];
      tree[right] += left;
   }
   meet();
   result[2 * ID] = tree[2 * LOCAL];
   result[2 * ID + 1] = tree[2 * LOCAL + 1];
}
