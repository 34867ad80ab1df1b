// Four lanes of a multiplying and rotating hash.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

uvec4 rotate(uvec4 x, uint by) { return x << by | x >> 32 - by; }

void main() {
   uvec4 hash = uvec4(1, 2, 3, ID);
   for (uint i = ID * 16; i < ID * 16 + 16; i += 4) {
      uvec4 block = uvec4(source[i], source[i + 1], source[i + 2], source[i + 3]);
      hash = rotate(hash.yzwx ^ rotate(block * 0xcc9e2d51u, 15) * 0x1b873593u, 13) * 5 + 0xe6546b64u;
   }
   hash.xz ^= hash.wy >> 16;
   for (int lane = 0; lane < 4; lane++) result[ID * 4 + lane] = hash[lane];
}
