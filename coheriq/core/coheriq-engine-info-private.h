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
  GStrv warnings;

  /* For a plugin file. A C plugin has a library, any other a loader, and a hybrid neither. */
  GKeyFile *keys;
  char *display_name;
  char *icon_name;
  GStrv authors;
  char *version;
  char *website;
  /* The Module key, by which libpeas and the Depends key know the plugin. */
  char *peas_module;
  char *library;
  char *loader;
  GStrv depends;
  gboolean is_hybrid;

  /* For the reference in a listing: the domain's description. */
  GKeyFile *domain_keys;

  /* For an engine that a further source offers. */
  CoheriqSource *source;

  GError *problem;
  gboolean is_shadowed;
};

CoheriqEngineInfo *coheriq_engine_info_copy (const CoheriqEngineInfo *self);
