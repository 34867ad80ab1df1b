// Runs random words as the code of a stack machine.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

void main() {
   uint stack[4] = uint[](1, 2, 3, 4), top = 0, counter = 0;
   for (int fuel = 40; fuel > 0; fuel--) {
      uint word = source[ID * 32 + counter++ % 32];
      switch (word % 11) {
      case 0: stack[++top % 4] = word >> 8; continue;
      case 1: stack[top % 4] *= 3;
      case 2: stack[top % 4] += stack[(top + 3) % 4]; break;
      case 3:
      case 7: top += 3; break;
      case 5:
         if (stack[top % 4] % 2 == 0) break;
         counter += word >> 29;
         continue;
      case 9:
         if (fuel < 10) { result[ID] = stack[top % 4]; return; }
      default: stack[top % 4] ^= word;
      }
      stack[0]++;
   }
   result[ID] = stack[0] + stack[1] + stack[2] + stack[3];
}
