// Every operation on matrices.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

void put(uint at, vec4 value) { result[ID * 8 + at] = uint(int(dot(value, vec4(1, 3, 9, 27)))); }

void main() {
   mat4 a = mat4(small4(ID), small4(ID + 20), small4(ID + 40), small4(ID + 60));
   mat2x4 tall = mat2x4(small4(ID + 80), small4(ID + 100));
   vec4 v = small4(ID + 120);
   put(0, a * v);
   put(1, v * a);
   put(2, (a * tall)[ID % 2]);
   put(3, (tall * transpose(tall))[ID % 4]);
   put(4, (outerProduct(v, a[1].xyz) * 2.0 - mat3x4(a))[2]);
   put(5, vec4(determinant(a), determinant(mat3(a)), determinant(mat2(a)), 0));
   a[ID % 4][ID / 4] = 5.0;
   put(6, matrixCompMult(a, a) * v);
   mat4 steady = a + mat4(40.0);
   rough[ID * 3] = dot(inverse(steady) * v, vec4(1, 2, 3, 4));
   rough[ID * 3 + 1] = dot(inverse(mat3(steady)) * v.xyz, vec3(1, 2, 3));
   rough[ID * 3 + 2] = dot(inverse(mat2(steady)) * v.xy, vec2(1, 2));
}
