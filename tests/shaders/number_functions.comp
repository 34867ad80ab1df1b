// The circular, hyperbolic and exponential functions.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

void main() {
   float x = fraction(ID) * 1.9 - 0.95, y = fraction(ID + 32) * 6.0 + 1.0;
   float values[20] = float[](
      sin(y), cos(y), tan(x), asin(x), acos(x), atan(y * x), sinh(y * x), cosh(x), tanh(y * x),
      asinh(y * x), acosh(y), atanh(x), exp2(y), log2(y), log(y), sqrt(y), inversesqrt(y),
      degrees(x), radians(y), x / y);
   for (int i = 0; i < 20; i++) rough[ID * 20 + i] = values[i];
}
