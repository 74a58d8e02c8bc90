/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* How a probing process and its helper talk. Both ends are this library, so it may change.
 *
 * The helper finds its job in a variable, as a JSON object:
 *
 *   version, domain, request
 *   task     "survey" loads the engine and lists its circuits; "expect" runs the workloads and
 *            writes their results; "check" runs them and compares theirs with those
 *   panel    "quick", "full" or "verify"
 *   timed    whether to time them
 *
 * It reports in lines of JSON, each with an "event":
 *
 *   survey   lineage, automatic, has_plugin, circuits
 *   start    class, workload, size, step, steps: what it is about to run
 *   row      the same, and the outcome
 *   end      status, reason, files, needs_passport: whether the engine would have probed
 */

#define COHERIQ_JOB_VARIABLE "COHERIQ_HELPER"

#define COHERIQ_REPORT_FD 3
#define COHERIQ_RESULTS_FD 4
