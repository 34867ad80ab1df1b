// Each thread sorts an array of structs by insertion.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

struct Item { int key; uvec2 load; bool odd; };

void main() {
   Item items[8];
   for (int i = 0; i < 8; i++) {
      uint word = source[ID * 8 + i];
      Item next = Item(int(word), uvec2(i, word >> 7), (word & 1u) != 0);
      int at = i;
      while (at > 0 && items[at - 1].key > next.key) {
         items[at] = items[at - 1];
         at--;
      }
      items[at] = next;
   }
   for (int i = 0; i < items.length(); i++)
      result[ID * 8 + i] = items[i].load[items[i].odd ? 0 : 1];
}
