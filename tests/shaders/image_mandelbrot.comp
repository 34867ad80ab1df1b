// Escape times, in fixed point.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const int FRACTION = 12;
layout(constant_id = 1) const uint ROUNDS = 20;
layout(constant_id = 2) const bool MIRROR = true;
const int ONE = 1 << FRACTION;
const ivec2 CORNER = ivec2(-2 * ONE, MIRROR ? -ONE : 0);

void main() {
   ivec2 c = CORNER + ivec2(gl_GlobalInvocationID.xy) * (ONE / 5), z = ivec2(0), trail[ROUNDS / 5];
   uint round_ = 0;
   for (; round_ < ROUNDS * 2; round_++) {
      trail[round_ % (ROUNDS / 5)] = z;
      z = (ivec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) >> FRACTION) + c;
      if (max(abs(z.x), abs(z.y)) > 2 * ONE) break;
   }
   result[GROUP * 64 + gl_LocalInvocationIndex] = round_ + uint(trail[0].x << 8);
}
