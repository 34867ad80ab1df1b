// Packed floats, and floats taken apart.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

void main() {
   vec4 v = small4(ID) / 8.0 + 0.015625;
   uint at = ID * 16;
   int exponent;
   float whole;
   result[at++] = packSnorm4x8(v);
   result[at++] = packSnorm2x16(v.xy * 2.0);
   result[at++] = packUnorm2x16(v.zw);
   result[at++] = packHalf2x16(v.xw);
   result[at++] = floatBitsToUint(unpackHalf2x16(source[ID] & 0xbfffbfffu | 0x04000400u).y);
   result[at++] = floatBitsToUint(frexp(v.x * 1000.0, exponent));
   result[at++] = floatBitsToUint(ldexp(v.y, exponent - 20));
   result[at++] = floatBitsToUint(modf(v.z * 5.0, whole));
   result[at++] = uint(int(whole + sign(v.x) + ceil(v.y) * 4.0 + trunc(v.z * 3.0) + roundEven(v.w * 4.0)));
   float odd = uintBitsToFloat(source[ID] & 0x80400000u | (ID % 2 == 0 ? 0x7f800000u : 0x3f800000u));
   result[at++] = uint(isnan(odd)) + 2 * uint(isinf(odd));
   rough[ID * 3] = dot(unpackSnorm4x8(source[ID]), vec4(1, 2, 3, 4));
   rough[ID * 3 + 1] = dot(unpackSnorm2x16(source[ID]), vec2(1, 2));
   rough[ID * 3 + 2] = dot(unpackUnorm2x16(source[ID]), vec2(1, 2));
}
