// Heapsort in a private array.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

int heap[10];

void sink(int at, int size) {
   for (;;) {
      int child = 2 * at + 1;
      if (child >= size) return;
      if (child + 1 < size && heap[child + 1] > heap[child]) child++;
      if (heap[at] >= heap[child]) break;
      int kept = heap[at];
      heap[at] = heap[child];
      heap[child] = kept;
      at = child;
   }
}

void main() {
   for (int i = 0; i < 10; i++) heap[i] = int(source[ID * 10 + i]);
   for (int i = 4; i >= 0; i--) sink(i, 10);
   for (int size = 9; size >= 0; size--) {
      result[ID * 10 + size] = uint(heap[0]);
      heap[0] = heap[size];
      sink(0, size);
   }
}
