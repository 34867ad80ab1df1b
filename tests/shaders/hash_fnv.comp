// FNV-1a of a string whose length a push constant gives.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 8) in;

layout(push_constant) uniform Push { uint length_, seed; uvec2 salt; } push;

void main() {
   uint hash = 2166136261u ^ push.seed;
   for (uint at = 0; at < 5 + (push.length_ + ID) % 23; at++)
      hash = (hash ^ (source[ID * 8 + at / 4] >> at % 4 * 8 & 255u)) * 16777619u;
   result[ID] = hash + push.salt[ID & 1u];
}
