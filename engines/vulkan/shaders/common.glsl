/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What every shader starts with. Each is compiled once for each value of DOUBLE. */

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_spirv_intrinsics : require

/* The execution mode SignedZeroInfNanPreserve, without which a driver may assume finite numbers. */
#if DOUBLE
spirv_execution_mode (extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 64);
#define real double
#define real2 dvec2
#define real4 dvec4
const uint REAL_SIZE = 8;
const uint MANTISSA_BITS = 20, EXPONENT_BIAS = 1023; /* of the high word */
const real LARGEST = 1.7976931348623157e308LF;
#define words_of(value) unpackDouble2x32 (value)
#else
spirv_execution_mode (extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
#define real float
#define real2 vec2
#define real4 vec4
const uint REAL_SIZE = 4;
const uint MANTISSA_BITS = 23, EXPONENT_BIAS = 127;
const real LARGEST = 3.40282347e38;
#define words_of(value) uvec2 (0, floatBitsToUint (value))
#endif

#define INFINITY real (uintBitsToFloat (0x7f800000u))
#define NOT_A_NUMBER real (uintBitsToFloat (0x7fc00000u))

/* A power of two. A shader whose tiling is built around 256 defines FIXED_THREADS. */
#ifdef FIXED_THREADS
const uint THREADS = 256;
layout (local_size_x = THREADS) in;
#else
layout (constant_id = 4) const uint THREADS = 256;
layout (local_size_x = 256, local_size_x_id = 4) in;
#endif

/* The push constants are VulkanArguments of shaders.h: this header, up to 18 words, and from byte
 * 96 up to four numbers. A binding starts at an aligned address, `lead` bytes before its data. */
#define ARGUMENTS_HEADER uint lead[5]; uint first_group
#define NUMBERS layout (offset = 96)
#define START(binding, parts) (lead[binding] / ((parts) * REAL_SIZE))

#define GROUP (first_group + gl_WorkGroupID.x)
#define THREAD gl_LocalInvocationIndex

#define INPUT(number, type, name) \
  layout (std430, binding = number) readonly buffer name##_block { type name[]; }
#define OUTPUT(type, name) layout (std430, binding = 0) buffer name##_block { type name[]; }

/* The kinds of number, in the order in which they win a maximum. */
const uint RANK_MINUS_INFINITY = 0, RANK_FINITE = 1, RANK_INFINITY = 2, RANK_NAN = 3;

/* This reads the bits, since Vulkan lets isnan, isinf and comparisons assume finite numbers. */
uint
rank_of (real value)
{
  const uint EXPONENT = (2 * EXPONENT_BIAS + 1) << MANTISSA_BITS;
  uvec2 words = words_of (value);
  uint magnitude = (words.y & 0x7fffffffu) | min (words.x, 1);
  uint infinity = int (words.y) < 0 ? RANK_MINUS_INFINITY : RANK_INFINITY;

  return magnitude < EXPONENT ? RANK_FINITE : magnitude > EXPONENT ? RANK_NAN : infinity;
}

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
