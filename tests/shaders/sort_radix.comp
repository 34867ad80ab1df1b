// A stable radix sort by four bits, one in each round.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

shared uint keys[2][16];

void main() {
   keys[0][LOCAL] = source[ID];
   for (int bit = 0; bit < 4; bit++) {
      barrier();
      uint key = keys[bit & 1][LOCAL], own = bitfieldExtract(key, bit, 1), place = 0;
      for (uint i = 0; i < 16; i++) {
         uint other = bitfieldExtract(keys[bit & 1][i], bit, 1);
         place += uint(other < own || (other == own && i < LOCAL));
      }
      keys[1 - (bit & 1)][place] = key;
   }
   barrier();
   result[ID] = keys[0][LOCAL];
}
