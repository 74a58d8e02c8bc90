/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The tables that describe the checks. A kernel's row says how it is called, what its answer is,
 * and at which sizes it is tried. docs/checks.md tells how to add one. */

#pragma once

#include "data.h"

#define MAX_INPUTS 3

typedef enum
{
  TYPES_FLOAT32 = 1 << FLOAT32,
  TYPES_REAL = 1 << FLOAT32 | 1 << FLOAT64,
  TYPES_COMPLEX = 1 << COMPLEX64 | 1 << COMPLEX128,
  TYPES_ALL = TYPES_REAL | TYPES_COMPLEX,
} Types;

/* Who runs a sample. */
typedef enum
{
  /* Everyone: `auto` too. */
  LEVEL_QUICK,
  /* `verify`, a full probe and coheriq-conformance. */
  LEVEL_THOROUGH,
  /* Arrays past any cache. `verify` and a full probe; coheriq-conformance only if asked. */
  LEVEL_HUGE,
  /* A gigabyte of memory. Only coheriq-conformance, with `-m slow`. */
  LEVEL_LONG,
} Level;

/* Up to two special elements in an input, each at a fraction of its length. A list of these ends
 * with a first value of 0, and each makes a problem of its own. */
typedef struct
{
  guint input;
  struct
  {
    double place;
    double re;
    double im;
  } elements[2];
} Special;

/* The size and contents of a problem. A list of them ends with a shape of no dimensions. */
typedef struct
{
  /* Of the first input. */
  Shape shape;
  /* What else the kernel needs to know; its file says what. */
  guint64 args[5];
  Level level;
  Values values;
  const Special *specials;
  /* If not 0, it is for these types alone. */
  Types types;
} Sample;

/* clang-format off */
#define SAMPLES(...) ((const Sample[]){ __VA_ARGS__, { { 0 } } })
/* clang-format on */

/* Samples with a name, which are reported on together. A list of them ends with no name. */
typedef struct
{
  const char *name;
  const Sample *samples;
} Case;

typedef enum
{
  /* Tried on small samples alone. */
  FORM_RARE = 1 << 0,
  /* The first input is the second too. */
  FORM_TWICE = 1 << 1,
  FORM_SWAPPED = 1 << 2,
  /* The optional input is given. */
  FORM_OPTIONAL = 1 << 3,
  /* The second input is a row, as a vector or a matrix, and it may be real. */
  FORM_ROW = 1 << 4,
  FORM_ROW_MATRIX = 1 << 5,
  FORM_REAL = 1 << 6,
  /* The second input is a column. */
  FORM_COLUMN = 1 << 7,
  FORM_TRANSPOSE_A = 1 << 8,
  FORM_TRANSPOSE_B = 1 << 9,
  FORM_DETREND = 1 << 10,
} FormFlags;

/* One way to call a kernel. */
typedef struct /* NOLINT(clang-analyzer-optin.performance.Padding): tables give these in order */
{
  /* The call, as a miss shows it. */
  const char *text;
  FormFlags flags;
  /* Its coefficients. */
  double a;
  double b;
  /* An edge, an axis, or a kind of transform or spectrum. */
  int option;
} Form;

/* clang-format off */
#define FORMS(...) ((const Form[]){ __VA_ARGS__, { 0 } })
/* clang-format on */

typedef struct _Kernel Kernel;
typedef struct _Judge Judge;

/* What went wrong in a check. */
typedef struct
{
  /* A line for each miss and each failed call, or NULL. */
  char *text;
  /* Whether there is a miss among them. */
  gboolean is_wrong;
  /* Of the first wrong number. The error is 0 if there is none. */
  double error;
  double bound;
} Report;

/* The arguments of one call. */
typedef struct
{
  const Kernel *kernel;
  const Form *form;
  Sample sample;
  Dtype dtype;
  guint64 seed;
  /* It may be NULL, and several threads may share it. */
  Report *report;
  /* The form's coefficients, rounded to the type's precision. */
  double a;
  double b;
  /* One that is not given has no bytes. */
  Data in[MAX_INPUTS];
  /* The type and shape of the result. It starts as those of the first input. */
  Data out;
  /* For a kernel whose forms are formulas. */
  CoheriqKernelsFormula *formula;
  gboolean has_missed;
} Problem;

/* What a kernel is given, and where it leaves a result that is no array. */
typedef struct
{
  Array *in[MAX_INPUTS];
  /* If it is NULL, the call sets it to the new array. */
  Array *out;
  double scalar[2];
} Arguments;

typedef enum
{
  /* The output may be an input. */
  KERNEL_IN_PLACE = 1 << 0,
  /* The output is always the second input. */
  KERNEL_UPDATES = 1 << 1,
  KERNEL_GIVES_SCALAR = 1 << 2,
  /* It takes no array. The sample's length is a count. */
  KERNEL_NO_INPUT = 1 << 3,
  /* NaN and the infinities may stand for each other: always, or in the complex types. */
  KERNEL_MIXES = 1 << 4,
  KERNEL_MIXES_COMPLEX = 1 << 5,
} KernelFlags;

/* A list of these ends with no name. */
struct _Kernel
{
  const char *class_name;
  const char *name;
  Types types;
  KernelFlags flags;
  /* They end with no text. */
  const Form *forms;
  /* Adds the inputs after the first, and changes the output's description. Returns FALSE if the
   * form does not fit the sample. It may be NULL. */
  gboolean (*pose) (Problem *p);
  gboolean (*call) (const Problem *p, Arguments *args, GError **error);
  /* Works the result out, and calls expect () for each of its elements. */
  void (*solve) (const Problem *p, Judge *judge);
  const Case *cases;
  /* Small samples, for the cases that every kernel gets: non-finite, scales and repeated. */
  const Sample *typical;
  /* One with work for several threads, which several threads then call at once. */
  const Sample *busy;
  Case more_cases[3];
};

extern const Kernel dense_kernels[];
extern const Kernel divergent_kernels[];
extern const Kernel elementwise_kernels[];
extern const Kernel expression_kernels[];
extern const Kernel frame_kernels[];
extern const Kernel fourier_kernels[];
extern const Kernel operation_kernels[];
extern const Kernel pairs_kernels[];
extern const Kernel reduction_kernels[];
extern const Kernel stencil_kernels[];
extern const Kernel transpose_kernels[];

/* For a kernel that takes an array of any shape. */
extern const Case any_shape_cases[];
extern const Sample any_shape_typical[];
extern const Sample any_shape_busy[];
extern const Sample long_vector[];
#define ANY_SHAPE any_shape_cases, any_shape_typical, any_shape_busy

extern const Special non_finite_specials[];

void philox_rounds (guint32 *words, guint64 seed);

gboolean problem_init (Problem *p, const Special *special);
void problem_add_input (Problem *p, guint index, Dtype dtype, Shape shape);
gboolean pose_second (Problem *p);
gboolean pose_formula (Problem *p);
gboolean call_formula (const Problem *p, Arguments *args, GError **error);
void problem_report (Problem *p, const char *layout, GError **error, double distance, double bound);
void problem_clear (Problem *p);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Problem, problem_clear)

INLINE const Data *
second_input (const Problem *p)
{
  return &p->in[(p->form->flags & FORM_TWICE) != 0 ? 0 : 1];
}

/* Takes what a kernel returned. */
static inline gboolean
take_result (Arguments *args, Array *result)
{
  if (args->out == NULL)
    args->out = result;
  else if (result != NULL)
    g_object_unref (result);

  return result != NULL;
}

/* clang-format off */
#define DEFINE_CALL(name, ...)                                                    \
  static gboolean call_##name (const Problem *p, Arguments *args, GError **error) \
  { return take_result (args, coheriq_kernels_##name (__VA_ARGS__, args->out, error)); }
#define DEFINE_SCALAR_CALL(name, ...)                                             \
  static gboolean call_##name (const Problem *p, Arguments *args, GError **error) \
  { return coheriq_kernels_##name (__VA_ARGS__, error); }
/* clang-format on */
