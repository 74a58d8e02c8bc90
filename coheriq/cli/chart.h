/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "figures.h"

/* Ranked bars on standard output, in colour only on a terminal and without NO_COLOR. */

void chart_append_bar (GString *line, double fraction, int width, gboolean is_winner);

char *chart_format_ratio (double ratio);

void chart_print_class (const char *class_name, GPtrArray *ranking, GPtrArray *rows);

void chart_print_choice (GPtrArray *ranking, const char *const *classes);
