/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>
#include <coheriq/kernels/coheriq-kernels-array.h>
#include <coheriq/kernels/coheriq-kernels-domain.h>
#include <coheriq/kernels/coheriq-kernels-error.h>
#include <coheriq/kernels/coheriq-kernels-formula.h>
#include <coheriq/kernels/coheriq-kernels-functions.h>
#include <coheriq/kernels/coheriq-kernels-scheduler.h>
#include <coheriq/kernels/coheriq-kernels-threads.h>
