// A 3 by 3 blur of packed pixels, clamped at the edges.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

const float weights[3][3] = float[][](float[](1, 2, 1), float[](2, 4, 2), float[](1, 2, 1));

void main() {
   ivec2 at = ivec2(gl_GlobalInvocationID.xy);
   vec4 sum = vec4(0);
   for (int y = -1; y <= 1; y++) {
      for (int x = -1; x <= 1; x++) {
         ivec2 near = clamp(at + ivec2(x, y), ivec2(0), ivec2(15, 7));
         sum += round(unpackUnorm4x8(source[near.y * 16 + near.x]) * 255.0) * weights[y + 1][x + 1];
      }
   }
   result[at.y * 16 + at.x] = packUnorm4x8(floor(sum / 16.0) / 255.0);
}
