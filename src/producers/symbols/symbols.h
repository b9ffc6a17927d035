/* Reads the names that compilers give to items, templates and functions. Each function overwrites `out`, and takes
 * time in proportion to the length of its text. */
#pragma once

#include <glib.h>

/* The Rust item that a query's argument is about, such as "app::{impl#1}::fmt": the argument itself if it is a path,
 * else the first DefId in it that is of the local crate. A closure counts as the item that it is written in. FALSE if
 * there is none, or if it is a module. */
gboolean sl_rust_item (const char *argument, GString *out);

/* The same for people: the item of any crate, closures and modules too. It is empty if there is none. */
void sl_rust_subject (const char *argument, GString *out);

/* The function or constant of the `Instance { def: …, args: […] }` in an argument, and whether it has arguments other
 * than lifetimes. FALSE if there is none. */
gboolean sl_rust_instance (const char *argument, GString *out, gboolean *is_generic);

/* "{{impl}}[1]" as "{impl#1}", wherever it stands. */
void sl_rust_respell (const char *text, GString *out);

/* "std::vector<int>::push_back" as "std::vector<$>::push_back". A mangled name stays as it is. */
void sl_cxx_collapse (const char *name, GString *out);

/* The same form for a mangled symbol, without its parameters. Any other text is collapsed as it is. */
void sl_cxx_function_name (const char *symbol, GString *out);
