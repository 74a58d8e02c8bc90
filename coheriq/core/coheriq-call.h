/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-engine.h>

G_BEGIN_DECLS

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_engine_decline (CoheriqEngine *self,
                                 const char *candidate,
                                 const char *reason,
                                 GError **error);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_engine_decline_or_exit (CoheriqEngine *self,
                                     const char *candidate,
                                     const char *reason);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_engine_count_transfer (CoheriqEngine *self, guint64 to_device, guint64 to_host);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_engine_is_watched (CoheriqEngine *self);

#ifndef __GI_SCANNER__

/* How a binding, or a domain that writes its own dispatch, lets its calls be watched. The domain
 * macros do all this themselves.
 *
 * Where coheriq_engine_is_watched () holds, each run of an implementation goes between
 * coheriq_call_begin () and coheriq_call_end (), on one thread. An implementation that calls the
 * next one, or declines so that the binding does, nests that call inside its own. */
typedef struct _CoheriqCall CoheriqCall;

/* @from is the entry where the search for the implementation began: the head of the lineage for a
 * call from outside, and the entry after an engine for that engine's next implementation.
 * @candidate is an index into coheriq_domain_list_candidates (). @arguments is for watchers that
 * know the domain's kind, and may be NULL; a typed domain gives an array of their addresses.
 * For a named candidate it may return NULL, which coheriq_call_end () accepts. */
COHERIQ_AVAILABLE_IN_1_1
CoheriqCall *coheriq_call_begin (CoheriqEngine *from, guint candidate, gconstpointer arguments);

/* For a typed candidate, the implementation to run. */
COHERIQ_AVAILABLE_IN_1_1
const CoheriqImplementation *coheriq_call_get_implementation (CoheriqCall *call);

/* Frees @call. It has @failed if it gives its caller an error or an exception. */
COHERIQ_AVAILABLE_IN_1_1
void coheriq_call_end (CoheriqCall *call, gboolean failed);

#endif

G_END_DECLS
