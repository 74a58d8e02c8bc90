/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Introspection reads only literal comments, so what the macros declare is documented here. A
 * virtual function takes its annotations from its invoker, which must repeat the function's. */

/**
 * hello_add:
 * @a: a number
 * @b: another
 *
 * Adds two numbers.
 *
 * Returns: the sum
 */

/**
 * hello_domain_add:
 * @self: an entry of the lineage
 * @a: a number
 * @b: another
 *
 * Runs the first implementation of [func@add] at or after @self.
 *
 * Returns: the sum
 */

/**
 * hello_greet:
 * @name: whom to greet
 *
 * Makes a greeting.
 *
 * Returns: (transfer full): the greeting
 */

/**
 * hello_domain_greet:
 * @self: an entry of the lineage
 * @name: whom to greet
 *
 * Runs the first implementation of [func@greet] at or after @self.
 *
 * Returns: (transfer full): the greeting
 */
