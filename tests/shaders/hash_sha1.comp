// One block of SHA-1.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

uint rotate(uint x, int by) { return x << by | x >> 32 - by; }

void main() {
   uint words[16];
   uint state[5] = uint[](0x67452301u, 0xefcdab89u, 0x98badcfeu, 0x10325476u, 0xc3d2e1f0u);
   for (int i = 0; i < 16; i++) words[i] = source[ID * 16 + i];
   for (int t = 0; t < 80; t++) {
      uint b = state[1], c = state[2], d = state[3], mixed;
      if (t >= 16)
         words[t % 16] = rotate(words[(t - 3) % 16] ^ words[(t - 8) % 16] ^ words[(t - 14) % 16] ^
                                words[t % 16], 1);
      switch (t / 20) {
      case 0: mixed = (b & c | ~b & d) + 0x5a827999u; break;
      case 2: mixed = (b & c | b & d | c & d) + 0x8f1bbcdcu; break;
      default: mixed = (b ^ c ^ d) + (t < 40 ? 0x6ed9eba1u : 0xca62c1d6u);
      }
      state = uint[](rotate(state[0], 5) + mixed + state[4] + words[t % 16], state[0],
                     rotate(b, 30), c, d);
   }
   for (int i = 0; i < 5; i++) result[ID * 5 + i] = state[i];
}
