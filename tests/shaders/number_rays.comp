// Rays that bounce off a sphere, or go into it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 16) in;

struct Ray { vec3 origin, direction; };
struct Hit { bool found; Ray onward[2]; };

Hit trace(const Ray ray, vec3 centre) {
   vec3 off = ray.origin - centre;
   float along = dot(off, ray.direction), square = along * along - dot(off, off) + 4.0;
   if (square < 0.0) return Hit(false, Ray[](ray, ray));
   vec3 point = ray.origin - (along + sqrt(square)) * ray.direction;
   vec3 normal = faceforward(normalize(point - centre), ray.direction, point - centre);
   return Hit(true, Ray[](Ray(point, reflect(ray.direction, normal)),
                          Ray(point, refract(ray.direction, normal, 0.7))));
}

void main() {
   Hit hit = trace(Ray(vec3(0), normalize(vec3(fraction(ID), fraction(ID + 32), 2))), vec3(0, 0, 5));
   Ray onward = hit.onward[ID % 2];
   result[ID] = uint(hit.found);
   rough[2 * ID] = distance(onward.origin, vec3(1, 2, 3));
   rough[2 * ID + 1] = dot(cross(onward.direction, vec3(1, 2, 3)), vec3(3, 1, 1));
}
