// Checksums of 8 and 16 bits, from buffers of those widths.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#include "common.glsl"
layout(local_size_x = 8) in;

layout(std430, binding = 3) buffer Narrow { u8vec4 bytes[32]; int16_t shorts[]; };

void main() {
   uint8_t sum = uint8_t(1);
   uint16_t total = uint16_t(0);
   u8vec4 own = bytes[ID];
   for (int i = 0; i < 4; i++) {
      sum = sum * uint8_t(31) + own[i] / (own[3 - i] | uint8_t(1));
      total += uint16_t(sum) % uint16_t(251);
   }
   bytes[ID] = own.wzyx + sum;
   shorts[2 * ID + 1] = shorts[2 * ID] / int16_t(-7) >> 1;
   result[ID] = pack32(u16vec2(total, int16_t(int8_t(sum)))) ^ pack32(unpack8(source[ID]).yxwz);
}
