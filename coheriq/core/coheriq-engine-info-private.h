/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine-info.h"
#include "coheriq-source.h"

/* Whoever makes one fills it in. It does not change once another thread can see it. */
struct _CoheriqEngineInfo
{
  GObject parent_instance;

  char *name;
  char *description;
  char *origin;
  char *module;
  GStrv bases;

  /* For a plugin file. A C plugin has a library, any other a loader, and a hybrid neither. */
  GKeyFile *keys;
  char *library;
  char *loader;
  GStrv depends;
  gboolean is_hybrid;

  /* For an engine that a further source offers. */
  CoheriqSource *source;

  GError *problem;
  gboolean is_shadowed;
};
