// A histogram, and every other atomic whose outcome no order changes.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

shared uint bins[16];
shared ivec2 range;

void main() {
   bins[LOCAL] = 0;
   if (LOCAL == 0) range = ivec2(0);
   barrier();
   for (uint i = ID; i < source.length() / 4; i += 32) atomicAdd(bins[source[i] % 13], 1);
   atomicMin(range.x, int(source[ID]));
   atomicMax(range.y, int(source[ID]));
   barrier();
   atomicAdd(result[LOCAL], bins[LOCAL]);
   atomicMin(result[16], source[ID]);
   atomicMax(result[17], source[ID]);
   atomicAnd(result[18], ~(1u << LOCAL));
   atomicOr(result[19], 1u << LOCAL);
   atomicXor(result[20], source[ID]);
   uint old = atomicExchange(result[32 + ID], uint(range.x ^ range.y));
   result[64 + ID] = old + atomicCompSwap(result[32 + ID], uint(range.x ^ range.y) + ID % 2, 7u);
}
