// Copies composites between std140, std430, row-major and function memory.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

struct Inner { vec3 position; float mass; mat2x3 frame; uint tags[3]; };
layout(std140, binding = 4) uniform Settings {
   uint first;
   Inner inner[2];
   layout(row_major) mat3x2 turned[2];
   bool flag;
} settings;
layout(push_constant) uniform Push { uvec4 extra; };
layout(std430, binding = 3) buffer Copies {
   layout(row_major) mat2x3 rows[16];
   mat3x2 columns[16];
   Inner copies[];
};

void main() {
   Inner own = settings.inner[ID % 2];
   own.tags[ID % 3] = settings.first + extra[ID % 4];
   copies[ID] = own;
   rows[ID] = own.frame;
   rows[ID][ID % 2][ID % 3] = 2.0;
   columns[ID] = settings.turned[ID / 8];
   result[ID] = floatBitsToUint(settings.turned[1][ID % 3].y) + uint(settings.flag);
}
