/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The preprocessor's part in coheriq-domain-macros.h. Nothing here is API.
 *
 * A "row" is a candidate's name followed by its parameters, each a (type, name) pair. */

/* clang-format off */

/* GLib hides its own from g-ir-scanner. */
#define _COHERIQ_PASTE_(a, b) a##b
#define _COHERIQ_PASTE(a, b) _COHERIQ_PASTE_ (a, b)

#define _COHERIQ_STRING_(...) #__VA_ARGS__
#define _COHERIQ_STRING(...) _COHERIQ_STRING_ (__VA_ARGS__)

#define _COHERIQ_UNWRAP(...) __VA_ARGS__
#define _COHERIQ_FIRST(first, ...) first
#define _COHERIQ_NAME(...) _COHERIQ_FIRST (__VA_ARGS__, ~)

#define _COHERIQ_PICK(name, a, b, c, d, e, f, g, h, i, j, k, l, picked, ...) picked
#define _COHERIQ_COUNT(...) _COHERIQ_PICK (__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define _COHERIQ_ANY(...) _COHERIQ_PICK (__VA_ARGS__, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, ~)

/* Applies M to each pair of a row. */
#define _COHERIQ_EACH(M, ...) \
  _COHERIQ_PASTE (_COHERIQ_EACH_, _COHERIQ_COUNT (__VA_ARGS__)) (M, __VA_ARGS__)
#define _COHERIQ_EACH_0(M, name)
#define _COHERIQ_EACH_1(M, name, pair) M pair
#define _COHERIQ_EACH_2(M, name, pair, ...) M pair _COHERIQ_EACH_1 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_3(M, name, pair, ...) M pair _COHERIQ_EACH_2 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_4(M, name, pair, ...) M pair _COHERIQ_EACH_3 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_5(M, name, pair, ...) M pair _COHERIQ_EACH_4 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_6(M, name, pair, ...) M pair _COHERIQ_EACH_5 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_7(M, name, pair, ...) M pair _COHERIQ_EACH_6 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_8(M, name, pair, ...) M pair _COHERIQ_EACH_7 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_9(M, name, pair, ...) M pair _COHERIQ_EACH_8 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_10(M, name, pair, ...) M pair _COHERIQ_EACH_9 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_11(M, name, pair, ...) M pair _COHERIQ_EACH_10 (M, name, __VA_ARGS__)
#define _COHERIQ_EACH_12(M, name, pair, ...) M pair _COHERIQ_EACH_11 (M, name, __VA_ARGS__)

/* A row's parameters or arguments, each after a comma, to follow `self`. */
#define _COHERIQ_PARAM(type, name) , type name
#define _COHERIQ_ARG(type, name) , name
#define _COHERIQ_MORE_PARAMS(...) _COHERIQ_EACH (_COHERIQ_PARAM, __VA_ARGS__)
#define _COHERIQ_MORE_ARGS(...) _COHERIQ_EACH (_COHERIQ_ARG, __VA_ARGS__)

/* The same, as whole lists. */
#define _COHERIQ_LIST_0(none, dummy) none
#define _COHERIQ_LIST_1(none, dummy, ...) __VA_ARGS__
#define _COHERIQ_LIST(any, ...) _COHERIQ_PASTE (_COHERIQ_LIST_, any) (__VA_ARGS__)
#define _COHERIQ_PARAMS(...) \
  _COHERIQ_LIST (_COHERIQ_ANY (__VA_ARGS__), void, ~ _COHERIQ_MORE_PARAMS (__VA_ARGS__))
#define _COHERIQ_ARGS(...) \
  _COHERIQ_LIST (_COHERIQ_ANY (__VA_ARGS__), , ~ _COHERIQ_MORE_ARGS (__VA_ARGS__))

/* Expands to M (TypeName, prefix, return type, name, row). */
#define _COHERIQ_ROW(context, type, ...) \
  _COHERIQ_ROW_ (_COHERIQ_UNWRAP context, type, _COHERIQ_NAME (__VA_ARGS__), __VA_ARGS__)
#define _COHERIQ_ROW_(...) _COHERIQ_ROW__ (__VA_ARGS__)
#define _COHERIQ_ROW__(M, ...) M (__VA_ARGS__)

/* clang-format on */
