/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-loader-private.h"

CoheriqEngine *coheriq_request_instantiate (
    CoheriqSearch *search, const char *request, char **name, char **unknown, GError **error);
