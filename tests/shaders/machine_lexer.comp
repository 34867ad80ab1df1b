// Counts the tokens in random text.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

const int SPACE = -1, NUMBER = 10, WORD = 200, QUOTE = 70000;
struct Counts { uint numbers, words, strings, sum; };

int advance(int state, uint letter, inout Counts counts) {
   switch (state) {
   case QUOTE:
      if (letter != 15) return QUOTE;
      counts.strings++;
      return SPACE;
   case NUMBER:
      if (letter < 6) { counts.sum = counts.sum * 6 + letter; return NUMBER; }
      counts.numbers++;
      break;
   case WORD:
      if (letter < 12) return WORD;
      counts.words++;
   }
   return letter < 6 ? NUMBER : letter < 12 ? WORD : letter == 15 ? QUOTE : SPACE;
}

void main() {
   Counts counts = Counts(0, 0, 0, 0);
   int state = SPACE;
   for (uint i = 0; i < 64; i++) state = advance(state, source[ID * 8 + i / 8] >> i % 8 * 4 & 15u, counts);
   result[2 * ID] = counts.numbers | counts.words << 8 | counts.strings << 16;
   result[2 * ID + 1] = counts.sum;
}
