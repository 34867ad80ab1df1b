// Fibonacci numbers modulo a number, by powers of a matrix.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

uvec4 times(uvec4 a, uvec4 b, uint modulus) {
   return (a.xxzz * b.xyxy % modulus + a.yyww * b.zwzw % modulus) % modulus;
}

void main() {
   uint modulus = source[ID] % 60000 + 2;
   uvec4 power = uvec4(1, 0, 0, 1), square = uvec4(1, 1, 1, 0);
   for (uint left = source[ID + 16] & 0xfffu; left != 0; left >>= 1) {
      if (bool(left & 1u)) power = times(power, square, modulus);
      square = times(square, square, modulus);
   }
   result[ID] = power.y;
}
