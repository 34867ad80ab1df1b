// Bit fields, carries and the halves of products.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

void main() {
   uint a = source[ID], b = source[ID + 32], carry, borrow, high, low, at = ID * 16;
   int offset = int(b % 16), count = int(ID % 17), signed_high, signed_low;
   result[at++] = uaddCarry(a, b, carry) + usubBorrow(a, b, borrow);
   result[at++] = carry * 2 + borrow;
   umulExtended(a, b, high, low);
   imulExtended(int(a), int(b), signed_high, signed_low);
   result[at++] = high ^ low;
   result[at++] = uint(signed_high + signed_low);
   result[at++] = bitfieldExtract(a, offset, count) + bitfieldExtract(b, 0, 32);
   result[at++] = uint(bitfieldExtract(ivec2(a, b), offset, count).y);
   result[at++] = bitfieldInsert(a, b, offset, count);
   result[at++] = uint(findLSB(a << ID & b << ID) + 64 * findMSB(int(a) >> ID));
   result[at++] = uint(bitCount(uvec2(a, b)).y);
}
