// Decodes random bytes as UTF-8, and counts the errors.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

bool next(inout uint at, out uint point) {
   uint lead = source[at++] & 255u;
   int more = 6 - findMSB(~lead & 255u);
   point = lead;
   if (more < 0) return true;
   if (more == 0 || more > 3) return false;
   point &= 63u >> more;
   while (more-- > 0) {
      if ((source[at] & 0x80u) == 0) return false;
      point = point << 6 | source[at++] & 63u;
   }
   return true;
}

void main() {
   uint errors = 0, sum = 0, point;
   for (uint at = ID * 24; at < ID * 24 + 20;) {
      if (next(at, point)) sum += point;
      else errors++;
   }
   result[ID] = sum * 32 + errors;
}
