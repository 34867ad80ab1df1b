// Tone mapping, gamma and a hue's turn.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

void main() {
   vec3 colour = vec3(fraction(ID), fraction(ID + 32), fraction(ID + 64)) * 4.0;
   colour = 1.0 - exp(-colour);
   colour = mix(colour * 12.92, pow(colour, vec3(1.0 / 2.4)), greaterThan(colour, vec3(0.2)));
   colour = mix(colour, colour.gbr, smoothstep(0.1, 0.9, fraction(ID + 96)));
   colour += step(0.5, fract(colour.r * 0.0 + fraction(ID))) * mod(float(ID) + 0.5, 3.0);
   for (int i = 0; i < 3; i++) rough[ID * 3 + i] = clamp(colour[i], 0.25, 3.0);
}
