/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

void layout_print_row (gsize indent, const char *name, gsize name_width, const char *text);

void layout_print_paragraph (const char *format, ...) G_GNUC_PRINTF (1, 2);

void layout_print_heading (const char *heading);

char *layout_quote (const char *word);
