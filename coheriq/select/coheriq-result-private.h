/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-result.h"

typedef enum
{
  COHERIQ_NUMBER_BOOLEAN,
  COHERIQ_NUMBER_SIGNED,
  COHERIQ_NUMBER_UNSIGNED,
  COHERIQ_NUMBER_REAL,
  COHERIQ_NUMBER_COMPLEX,
} CoheriqNumberKind;

typedef struct
{
  const char *name;
  /* The GVariant type that holds one, or 0. */
  char code;
  CoheriqNumberKind kind;
  gsize size;
} CoheriqElementType;

typedef enum
{
  COHERIQ_NODE_NOTHING,
  COHERIQ_NODE_TEXT,
  COHERIQ_NODE_BYTES,
  /* An array, or with no dimensions a single number. */
  COHERIQ_NODE_NUMBERS,
  COHERIQ_NODE_SEQUENCE,
  COHERIQ_NODE_DICTIONARY,
  COHERIQ_NODE_EXCEPTION,
  COHERIQ_NODE_OPAQUE,
} CoheriqNodeKind;

#define COHERIQ_MAX_DIMS 64

/* One node of a result's tree, decoded. */
typedef struct
{
  CoheriqNodeKind kind;
  GVariant *value;
  /* The text, the exception's type, or why it is opaque. */
  const char *text;

  /* For numbers and bytes. */
  const CoheriqElementType *type;
  const guint8 *data;
  gsize n_elements;
  gsize n_dims;
  guint64 shape[COHERIQ_MAX_DIMS];
} CoheriqNode;

void coheriq_node_init (CoheriqNode *self, GVariant *value);

void coheriq_node_init_item (CoheriqNode *self, const CoheriqNode *parent, gsize index);

void coheriq_node_clear (CoheriqNode *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqNode, coheriq_node_clear)
