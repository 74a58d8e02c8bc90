/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reductions over a workgroup. A team is a subgroup, which the pipeline requires to be full. Where
 * SUBGROUPS is 0, because the device has no such subgroups, it is a single thread. */

#if SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#define N_TEAMS gl_NumSubgroups
#define TEAM gl_SubgroupID
#define LANE gl_SubgroupInvocationID
#define team_sum(value) subgroupAdd (value)
#define team_min(value) subgroupMin (value)
#define team_sum_before(value) subgroupExclusiveAdd (value)
#define team_last(value) subgroupShuffle (value, TEAM_SIZE - 1)
#else
#define N_TEAMS THREADS
#define TEAM THREAD
#define LANE 0
#define team_sum(value) (value)
#define team_min(value) (value)
#define team_sum_before(value) real (0)
#define team_last(value) (value)
#endif

#define TEAM_SIZE (THREADS / N_TEAMS)

shared real2 partials[THREADS];

/* Every thread calls it, and gets the result. */
real2
workgroup_sum (real2 value)
{
  value =  team_sum (value);

  barrier ();
  if (LANE == 0)
    partials[TEAM] = value;
  barrier ();

  for (uint reach = N_TEAMS / 2; reach > 0; reach /= 2)
    {
      if (THREAD < reach)
        partials[THREAD] += partials[THREAD + reach];
      barrier ();
    }

  return partials[0];
}
