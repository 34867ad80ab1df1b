// A median of five, for each channel.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

void order(inout uvec4 a, inout uvec4 b) { uvec4 low = min(a, b); b = max(a, b); a = low; }

void main() {
   uvec4 window[5];
   for (int i = 0; i < 5; i++) window[i] = uvec4(source[ID + i]) >> uvec4(0, 8, 16, 24) & 255u;
   for (int pass = 4; pass > 1; pass--)
      for (int i = 0; i < pass; i++) order(window[i], window[i + 1]);
   uint pixel = 0;
   for (int i = 0; i < 4; i++) pixel = bitfieldInsert(pixel, window[2][i], 8 * i, 8);
   result[ID] = pixel;
}
