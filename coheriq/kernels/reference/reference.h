/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq/kernels/coheriq-kernels-domain.h"

#define DECLARE_REFERENCE(type, name, params, args) type coheriq_kernels_reference_##name params;
COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, DECLARE_REFERENCE, CoheriqKernelsDomain)
#undef DECLARE_REFERENCE
