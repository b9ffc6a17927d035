/* A file system for SQLite that has only nameless files in memory.
 *
 * So a query cannot reach the disk whatever it says. And SQLite, which believes that it has a disk, sorts in pieces
 * that fit the processor's cache, on several threads. That is quicker than when it is told to keep to memory. */
#pragma once

/* Its name for sqlite3_open_v2(). A write past the memory budget fails with SQLITE_FULL. */
const char *sl_memory_files (void);
