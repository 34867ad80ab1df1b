// A 64-bit generator, with wide division and conversions.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "common.glsl"
layout(local_size_x = 8) in;

void put(uint at, uint64_t value) {
   uvec2 halves = unpackUint2x32(value);
   result[ID * 16 + 2 * at] = halves.x;
   result[ID * 16 + 2 * at + 1] = halves.y;
}

void main() {
   uint64_t x = packUint2x32(uvec2(source[2 * ID], source[2 * ID + 1]));
   x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ul;
   x = (x ^ x >> 27) * 0x94d049bb133111ebul;
   uint64_t divisor = x * 77ul >> ID * 4 | 1ul;
   put(0, x / divisor);
   put(1, x % 1000000007ul);
   put(2, uint64_t(int64_t(x) / -int64_t(divisor >> 1 | 1ul)));
   put(3, uint64_t(floatBitsToUint(float(int64_t(x) >> ID * 3))));
   put(4, uint64_t(int64_t(small(ID) * 1.0e12)));
   put(5, uint64_t(max(int64_t(x), abs(int64_t(divisor)))));
}
