// Quotients and remainders at all sizes, and Euclid's algorithm.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

void main() {
   uint a = source[ID], b = max(source[ID + 32] >> ID, 1u);
   ivec2 both = ivec2(a, -int(a >> 9)) / (ID % 2 == 0 ? int(b >> 1 | 1u) : -int(b >> 2 | 2u));
   result[ID * 8] = a / b;
   result[ID * 8 + 1] = a % b;
   result[ID * 8 + 2] = uint(both.x);
   result[ID * 8 + 3] = uint(both.y);
   result[ID * 8 + 4] = a / 7 + a % 10 + uint(int(a) / 8) + uint(int(a >> 1) % 1000);
   while (b != 0) { uint rest = a % b; a = b; b = rest; }
   result[ID * 8 + 5] = a;
}
