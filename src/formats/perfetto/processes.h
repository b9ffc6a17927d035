/* Processes and threads, and the best of the names that a trace gives each.
 *
 * The system uses an id again once its owner has ended. A new descriptor with another name shows that, and from then
 * on the id means the new one. All results are the sink's tracks. */
#pragma once

#include "formats/perfetto/values.h"

typedef struct SlPfProcesses SlPfProcesses;

/* A name does not replace one of a later kind. */
typedef enum
{
  SL_PF_NO_NAME,
  SL_PF_KERNEL_NAME, /* at most 15 bytes, and at first that of the parent */
  SL_PF_COMMAND_NAME,
  SL_PF_ROLE_NAME,
  SL_PF_OWN_NAME,
} SlPfNameKind;

SlPfProcesses *sl_pf_processes_new (SlSink *sink);
void sl_pf_processes_free (SlPfProcesses *processes);

uint32_t sl_pf_process (SlPfProcesses *processes, int64_t pid);
uint32_t sl_pf_thread (SlPfProcesses *processes, uint32_t process, int64_t tid);

/* Text need not be valid, and `offset` is for the note if it is not. */
void sl_pf_set_name (SlPfProcesses *processes, uint32_t track, SlPfNameKind kind, SlText name, uint64_t offset);

/* `known` is what an earlier descriptor of the same track gave, or SL_NONE. */
uint32_t sl_pf_describe_process (SlPfProcesses *processes, uint32_t known, SlText descriptor, uint64_t offset);
uint32_t sl_pf_describe_thread (SlPfProcesses *processes, uint32_t known, SlText descriptor, uint64_t offset);

/* Gives TRUE for the first track to ask for a thread's own stack. With `alone`, it does not share it with atrace. */
gboolean sl_pf_claim_thread (SlPfProcesses *processes, uint32_t thread, gboolean alone);

/* ---- The kernel's view, in which a thread has only its tid ---- */

void sl_pf_add_process_tree (SlPfProcesses *processes, SlText tree, uint64_t offset);
void sl_pf_set_task_pid (SlPfProcesses *processes, int32_t tid, int32_t pid);

/* Gives the name as valid text, which lasts as long as `processes`. */
const char *sl_pf_set_task_name (SlPfProcesses *processes, int32_t tid, SlText name, uint64_t offset);

/* 0 if it is not known. */
int32_t sl_pf_task_pid (const SlPfProcesses *processes, int32_t tid);

/* The track for a thread's atrace events. Call it once the whole file is read. */
uint32_t sl_pf_task_track (SlPfProcesses *processes, int32_t tid);

/* Gives the kernel's names to those that have none. */
void sl_pf_processes_finish (SlPfProcesses *processes);
