// Error diffusion along a row, with signed division.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

void main() {
   int carried = 0;
   uint bits = 0;
   for (int x = 0; x < 32; x++) {
      int level = int(source[ID * 32 + x] & 255u) + carried * 7 / 16;
      bool white = level >= 128;
      carried = level - (white ? 255 : 0);
      bits = bits << 1 | uint(white);
   }
   result[2 * ID] = bitfieldReverse(bits);
   result[2 * ID + 1] = uint(carried);
}
