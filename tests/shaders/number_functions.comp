// The circular, hyperbolic and exponential functions.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

void main() {
   float x = fraction(ID) * 1.75 - 0.875, y = fraction(ID + 32) * 6.0 + 1.0;
   float values[20] = float[](
      sin(y), cos(y), tan(x), asin(x), acos(x), atan(y * x), sinh(y * x), cosh(x), tanh(y * x),
      asinh(y * x), acosh(y), atanh(x), exp2(y), log2(y), log(y), sqrt(y), inversesqrt(y),
      degrees(x), radians(y), pow(y, x));
   for (int i = 0; i < 20; i++) rough[ID * 20 + i] = values[i];
   result[2 * ID] = floatBitsToUint(x / y);
   result[2 * ID + 1] = floatBitsToUint(mod(41.0 * float(ID), float(ID + 33)));
}
