/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-activation.h>
#include <coheriq/core/coheriq-call.h>
#include <coheriq/core/coheriq-circuit.h>
#include <coheriq/core/coheriq-discovery.h>
#include <coheriq/core/coheriq-domain-builder.h>
#include <coheriq/core/coheriq-domain-macros.h>
#include <coheriq/core/coheriq-domain.h>
#include <coheriq/core/coheriq-engine-builder.h>
#include <coheriq/core/coheriq-engine-info.h>
#include <coheriq/core/coheriq-engine-macros.h>
#include <coheriq/core/coheriq-engine.h>
#include <coheriq/core/coheriq-error.h>
#include <coheriq/core/coheriq-plugin.h>
#include <coheriq/core/coheriq-source.h>
#include <coheriq/core/coheriq-trace.h>
#include <coheriq/core/coheriq-version.h>
#include <coheriq/select/coheriq-cpus.h>
#include <coheriq/select/coheriq-declarations.h>
#include <coheriq/select/coheriq-probe.h>
#include <coheriq/select/coheriq-recording.h>
#include <coheriq/select/coheriq-workload.h>
