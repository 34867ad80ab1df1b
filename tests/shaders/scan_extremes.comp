// Finds the least and the greatest word, in the largest workgroup.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 256) in;

struct Range { int least, greatest; };
shared Range ranges[256];

Range join(Range a, Range b) { return Range(min(a.least, b.least), max(a.greatest, b.greatest)); }

void main() {
   ranges[LOCAL] = Range(int(source[ID]), int(source[ID]));
   for (uint half_ = 128; half_ > 0; half_ /= 2) {
      barrier();
      if (LOCAL < half_) ranges[LOCAL] = join(ranges[LOCAL], ranges[LOCAL + half_]);
   }
   if (LOCAL == 0) {
      result[2 * GROUP] = uint(ranges[0].least);
      result[2 * GROUP + 1] = uint(ranges[0].greatest);
   }
}
