// The Sobel operator: strength and direction.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8, local_size_y = 4) in;

int grey(ivec2 at) {
   if (any(lessThan(at, ivec2(0))) || !all(lessThan(at, ivec2(16, 4)))) return 0;
   uvec3 colour = uvec3(source[at.y * 16 + at.x]) >> uvec3(0, 8, 16) & 255u;
   return int(colour.r * 77 + colour.g * 151 + colour.b * 28) / 256;
}

int slope(ivec2 at, ivec2 along) {
   int sum = 0;
   for (int i = -1; i <= 1; i++)
      sum += (2 - abs(i)) * (grey(at + along + i * along.yx) - grey(at - along + i * along.yx));
   return sum;
}

void main() {
   ivec2 at = ivec2(gl_GlobalInvocationID.xy);
   ivec2 gradient = ivec2(slope(at, ivec2(1, 0)), slope(at, ivec2(0, 1)));
   int pixel = at.y * 16 + at.x;
   result[pixel] = uint(gradient.x * sign(gradient.y));
   rough[2 * pixel] = length(vec2(gradient));
   rough[2 * pixel + 1] = atan(float(gradient.y) + 0.5, float(gradient.x));
}
