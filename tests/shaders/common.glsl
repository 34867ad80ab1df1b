// The interface that tests/fuzz/shaders.c provides. It runs two workgroups, on random words.
// A uniform block may be at binding 4, and push constants are four words.
layout(std430, binding = 0) readonly buffer Source { uint source[]; };
layout(std430, binding = 1) buffer Result { uint result[]; };
// For floats whose last bits Vulkan leaves open.
layout(std430, binding = 2) buffer Rough { float rough[]; };

#define ID gl_GlobalInvocationID.x
#define LOCAL gl_LocalInvocationID.x
#define GROUP gl_WorkGroupID.x

// A whole number from -8 to 7, so that sums and products are exact in any order.
float small(uint at) { return float(int(source[at] >> 9 & 15u) - 8); }
vec4 small4(uint at) { return vec4(small(at), small(at + 1), small(at + 2), small(at + 3)); }
// In (0, 1).
float fraction(uint at) { return (float(source[at] & 255u) + 0.5) / 256.0; }
