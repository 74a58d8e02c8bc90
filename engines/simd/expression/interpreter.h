/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Computes an expression one tile at a time, one operation after another, so that the values in
 * between stay in the first cache.
 *
 * The innermost loop of a call is its columns, the one before it its rows, and the others together
 * are its planes. A tile is a piece of one row, or several whole rows of one plane. */

#include "program.h"

/* The size of one step's values. */
#define TILE_BYTES 1024
#define SMALL_SCRATCH 4096

typedef struct
{
  gsize plane;
  gsize row;
  gsize column;
  gsize n_rows;
  gsize n_columns;
} Tile;

/* An input, whose steps count bytes. */
typedef struct
{
  CoheriqKernelsMapping mapping;
  gsize element_size;
  gsize row_step;
  gsize column_step;
} Input;

/* What all the threads of one call share. */
typedef struct
{
  const Program *program;
  const double *numbers;
  GCancellable *cancellable;

  /* There are at least two loops, and a reduced one is among the last two. */
  CoheriqKernelsLoops loops;
  gsize n_planes;
  gsize n_rows;
  gsize n_columns;

  gsize n_inputs;
  Input inputs[COHERIQ_KERNELS_MAX_INPUTS];
  gsize n_outputs;
  CoheriqKernelsMapping outputs[COHERIQ_KERNELS_MAX_OUTPUTS];

  /* The most values in a tile, and the room for them. */
  gsize capacity;
  gsize buffer_size;
  /* How many rows and columns after a tile the inputs are fetched into the cache, if at all. */
  gsize rows_ahead;
  gsize columns_ahead;

  gsize scratch_size;
  char *scratch;
  gpointer allocation;
  _Alignas(SIMD_WIDEST) char small_scratch[SMALL_SCRATCH];
} Call;

/* One thread's share of a call. */
typedef struct
{
  const Call *call;
  /* For each node. */
  SimdValues *values;
  char *slots;
  char *load_buffers;
  /* The buffers that were asked for in call_begin (). */
  char *spare;

  guint n_tiles;
  gsize plane;
  const char *planes[COHERIQ_KERNELS_MAX_INPUTS];
  /* What each load's buffer holds, so that a row which repeats is gathered once. */
  struct
  {
    const char *from;
    gsize n;
  } held[2 * COHERIQ_KERNELS_MAX_INPUTS];
} Interpreter;

gboolean call_begin (Call *self,
                     CoheriqKernelsExpression *expression,
                     CoheriqKernelsArray **inputs,
                     gsize n_inputs,
                     const double *numbers,
                     CoheriqKernelsArray **outputs,
                     int axis,
                     guint n_spare_buffers,
                     GError **error);

void call_clear (Call *self);

static inline gsize
call_count_elements (const Call *self)
{
  return self->n_planes * self->n_rows * self->n_columns;
}

static inline gboolean
call_is_small (const Call *self)
{
  return simd_is_small (call_count_elements (self), self->program->work);
}

/* Returns the tile that starts at element number @first. */
static inline Tile
call_find_tile (const Call *self, gsize first)
{
  if (first < self->n_columns)
    return (Tile){ .column = first };

  g_assert (self->n_columns > 0 && self->n_rows > 0);
  return (Tile){ first / self->n_columns / self->n_rows, first / self->n_columns % self->n_rows,
                 first % self->n_columns };
}

/* Makes @tile as large as it can be with at most @n elements, and returns how many it has. */
static inline gsize
call_size_tile (const Call *self, Tile *tile, gsize n)
{
  n = MIN (n, self->capacity);
  tile->n_columns = MIN (n, self->n_columns - tile->column);
  tile->n_rows = tile->column > 0 || n < 2 * self->n_columns
                     ? 1
                     : MIN ((guint) n / (guint) self->n_columns, self->n_rows - tile->row);

  return tile->n_rows * tile->n_columns;
}

/* Moves @tile to the element after its last. */
static inline void
call_advance_tile (const Call *self, Tile *tile)
{
  tile->column += tile->n_columns;
  if (tile->column < self->n_columns)
    return;

  tile->column = 0;
  tile->row += tile->n_rows;
  if (tile->row < self->n_rows)
    return;

  tile->row = 0;
  tile->plane++;
}

void interpreter_init (Interpreter *self, const Call *call, guint thread);

gboolean interpreter_compute (Interpreter *self, const Tile *tile, gpointer last_out);
