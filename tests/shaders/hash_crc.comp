// CRC-32, four bits at a time from a constant table.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

const uint table[16] = uint[](
   0x00000000u, 0x1db71064u, 0x3b6e20c8u, 0x26d930acu, 0x76dc4190u, 0x6b6b51f4u, 0x4db26158u,
   0x5005713cu, 0xedb88320u, 0xf00f9344u, 0xd6d6a3e8u, 0xcb61b38cu, 0x9b64c2b0u, 0x86d3d2d4u,
   0xa00ae278u, 0xbdbdf21cu);

uint feed(uint crc, uint byte_) {
   crc = table[(crc ^ byte_) & 15u] ^ crc >> 4;
   return table[(crc ^ byte_ >> 4) & 15u] ^ crc >> 4;
}

void main() {
   uint crc = ~0u;
   for (uint i = 0; i < 6; i++) crc = feed(feed(crc, source[ID * 6 + i]), source[ID * 6 + i] >> 8);
   result[ID] = ~crc;
}
