/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What every shader starts with. Each is compiled once for each value of DOUBLE. */

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_spirv_intrinsics : require

/* The execution mode SignedZeroInfNanPreserve, without which a driver may assume finite numbers. */
#if DOUBLE
spirv_execution_mode (capabilities = [4466], 4461, 64);
#define real double
#define real2 dvec2
#define real4 dvec4
const uint REAL_SIZE = 8;
#else
spirv_execution_mode (capabilities = [4466], 4461, 32);
#define real float
#define real2 vec2
#define real4 vec4
const uint REAL_SIZE = 4;
#endif

#define INFINITY real (uintBitsToFloat (0x7f800000u))
#define NOT_A_NUMBER real (uintBitsToFloat (0x7fc00000u))

const uint THREADS = 256;
layout (local_size_x = THREADS) in;

/* The push constants are VulkanArguments of queue.h: this header, up to ten words, and from byte 64
 * up to four numbers. A binding starts at an aligned address, `lead` bytes before its data. */
#define ARGUMENTS_HEADER uint lead[5]; uint first_group
#define NUMBERS layout (offset = 64)
#define START(binding, parts) (lead[binding] / ((parts) * REAL_SIZE))

#define GROUP (first_group + gl_WorkGroupID.x)
#define THREAD gl_LocalInvocationIndex

#define INPUT(number, type, name) \
  layout (std430, binding = number) readonly buffer name##_block { type name[]; }
#define OUTPUT(type, name) layout (std430, binding = 0) buffer name##_block { type name[]; }

real2
complex_multiply (real2 a, real2 b)
{
  return real2 (a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* Of the four numbers from `first` on, replaces those at or past `n`. */
real4
pad (real4 value, uint first, uint n, real padding)
{
  return mix (real4 (padding), value, lessThan (first + uvec4 (0, 1, 2, 3), uvec4 (n)));
}
