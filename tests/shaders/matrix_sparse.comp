// A sparse matrix times a vector, from a runtime array of structs.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

struct Entry { uvec3 columns; int weight; uint extra; };
layout(std430, binding = 3) readonly buffer Entries { uint rows; Entry entries[]; };

void main() {
   int sum = entries.length() + int(rows);
   for (uint i = ID; i < entries.length(); i += 16) {
      Entry entry = entries[i];
      if (entry.extra % 3 == 0) continue;
      for (int k = 0; k < 3; k++) sum += entry.weight * int(source[entry.columns[k] % 100]);
   }
   result[ID] = uint(sum);
}
