// Sorts 64 words in shared memory, with a bitonic network.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 32) in;

shared uint keys[64];

void main() {
   keys[LOCAL] = source[GROUP * 64 + LOCAL];
   keys[LOCAL + 32] = source[GROUP * 64 + LOCAL + 32];
   for (uint size = 2; size <= 64; size <<= 1) {
      for (uint gap = size / 2; gap > 0; gap /= 2) {
         barrier();
         uint low = 2 * gap * (LOCAL / gap) + LOCAL % gap, high = low + gap;
         if (keys[low] > keys[high] == ((low & size) == 0)) {
            uint kept = keys[low];
            keys[low] = keys[high];
            keys[high] = kept;
         }
      }
   }
   barrier();
   result[GROUP * 64 + LOCAL] = keys[LOCAL];
   result[GROUP * 64 + LOCAL + 32] = keys[LOCAL + 32];
}
