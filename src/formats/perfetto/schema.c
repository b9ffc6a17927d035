#include "formats/perfetto/schema.h"

/* The fields of descriptor.proto that are read. */
enum
{
  EXTENSIONS_SET = 1,
  SET_FILE = 1,
  FILE_PACKAGE = 2,
  FILE_MESSAGE = 4,
  FILE_ENUM = 5,
  FILE_EXTENSION = 7,
  NAME = 1,
  MESSAGE_FIELD = 2,
  MESSAGE_MESSAGE = 3,
  MESSAGE_ENUM = 4,
  MESSAGE_EXTENSION = 6,
  FIELD_EXTENDS = 2,
  FIELD_NUMBER = 3,
  FIELD_LABEL = 4,
  FIELD_TYPE = 5,
  FIELD_TYPE_NAME = 6,
  LABEL_REPEATED = 3,
  ENUM_VALUE = 2,
  VALUE_NUMBER = 2,
};

/* A type with a longer full name is left out, which also bounds how deep types nest. */
enum
{
  MAX_NAME_BYTES = 512
};

#define PACKAGE ".perfetto.protos."

/* Recordings describe only the extensions of TrackEvent, and not the fields that it has itself. */
static const struct
{
  const char *message;
  uint32_t number;
  const char *name;
  SlPfFieldType type;
  const char *of;
  gboolean is_repeated;
  uint32_t table;
} KNOWN[] = {
  { "TrackEvent", SL_PF_EVENT_CATEGORY_IID, "", SL_PF_IGNORED },
  { "TrackEvent", SL_PF_EVENT_CATEGORY, "", SL_PF_IGNORED },
  { "TrackEvent", SL_PF_EVENT_NAME_IID, "", SL_PF_IGNORED },
  { "TrackEvent", SL_PF_EVENT_NAME, "", SL_PF_IGNORED },
  { "TrackEvent", SL_PF_EVENT_LEGACY, "", SL_PF_IGNORED },
  { "TrackEvent", SL_PF_EVENT_ANNOTATION, "", SL_PF_ANNOTATION, .is_repeated = TRUE },
  { "TrackEvent", SL_PF_EVENT_LOCATION, "source_location", SL_PF_LOCATION },
  { "TrackEvent", SL_PF_EVENT_LOCATION_IID, "source_location", SL_PF_LOCATION_IID },
  { "SourceLocation", 1, "", SL_PF_IGNORED },
  { "SourceLocation", 2, "src_file", SL_PF_STRING },
  { "SourceLocation", 3, "src_func", SL_PF_STRING },
  { "SourceLocation", 4, "src_line", SL_PF_UINT32 },
  { "TrackEvent", SL_PF_EVENT_TASK, "", SL_PF_INLINE, "TaskExecution" },
  { "TaskExecution", 1, "posted_from", SL_PF_LOCATION_IID },
  { "TrackEvent", SL_PF_EVENT_LOG, "", SL_PF_INLINE, "LogMessage" },
  { "LogMessage", 1, "logged_from", SL_PF_LOCATION_IID },
  { "LogMessage", 2, "message", SL_PF_TEXT_IID, .table = SL_PF_INTERNED_LOG_BODY },
  { "LogMessage", 3, "priority", SL_PF_ENUM, "LogMessage.Priority" },
  { "LogMessage.Priority", 2, "verbose" },
  { "LogMessage.Priority", 3, "debug" },
  { "LogMessage.Priority", 4, "info" },
  { "LogMessage.Priority", 5, "warning" },
  { "LogMessage.Priority", 6, "error" },
  { "LogMessage.Priority", 7, "fatal" },
  { "TrackEvent", 8, "thread_instruction_count_delta", SL_PF_INT64 },
  { "TrackEvent", 20, "thread_instruction_count", SL_PF_INT64 },
  { "TrackEvent", 25, "chrome_user_event", SL_PF_MESSAGE, "ChromeUserEvent" },
  { "ChromeUserEvent", 1, "action", SL_PF_STRING },
  { "ChromeUserEvent", 2, "action_hash", SL_PF_UINT64 },
  { "TrackEvent", 26, "chrome_keyed_service", SL_PF_MESSAGE, "ChromeKeyedService" },
  { "ChromeKeyedService", 1, "name", SL_PF_STRING },
  { "TrackEvent", 27, "chrome_legacy_ipc", SL_PF_MESSAGE, "ChromeLegacyIpc" },
  { "ChromeLegacyIpc", 1, "message_class", SL_PF_INT32 },
  { "ChromeLegacyIpc", 2, "message_line", SL_PF_UINT32 },
  { "TrackEvent", 28, "chrome_histogram_sample", SL_PF_MESSAGE, "ChromeHistogramSample" },
  { "ChromeHistogramSample", 1, "name_hash", SL_PF_UINT64 },
  { "ChromeHistogramSample", 2, "name", SL_PF_STRING },
  { "ChromeHistogramSample", 3, "sample", SL_PF_INT64 },
  { "ChromeHistogramSample", 4, "name", SL_PF_TEXT_IID, .table = SL_PF_INTERNED_HISTOGRAM },
  { "TrackEvent", 35, "chrome_message_pump", SL_PF_MESSAGE, "ChromeMessagePump" },
  { "ChromeMessagePump", 1, "sent_messages_in_queue", SL_PF_BOOL },
  { "ChromeMessagePump", 2, "io_handler_location", SL_PF_LOCATION_IID },
  { "TrackEvent", 38, "chrome_mojo_event_info", SL_PF_MESSAGE, "ChromeMojoEventInfo" },
  { "ChromeMojoEventInfo", 1, "watcher_notify_interface_tag", SL_PF_STRING },
  { "ChromeMojoEventInfo", 2, "ipc_hash", SL_PF_UINT32 },
  { "ChromeMojoEventInfo", 3, "mojo_interface_tag", SL_PF_STRING },
  { "ChromeMojoEventInfo", 4, "mojo_interface_method_iid", SL_PF_UINT64 },
  { "ChromeMojoEventInfo", 5, "is_reply", SL_PF_BOOL },
  { "ChromeMojoEventInfo", 6, "payload_size", SL_PF_UINT64 },
  { "ChromeMojoEventInfo", 7, "data_num_bytes", SL_PF_UINT64 },
  { "TrackEvent", 40, "chrome_renderer_scheduler_state", SL_PF_MESSAGE, "ChromeRendererSchedulerState" },
  { "ChromeRendererSchedulerState", 1, "rail_mode", SL_PF_INT32 },
  { "ChromeRendererSchedulerState", 2, "is_backgrounded", SL_PF_BOOL },
  { "ChromeRendererSchedulerState", 3, "is_hidden", SL_PF_BOOL },
  { "TrackEvent", 43, "chrome_content_settings_event_info", SL_PF_MESSAGE, "ChromeContentSettingsEventInfo" },
  { "ChromeContentSettingsEventInfo", 1, "number_of_exceptions", SL_PF_UINT32 },
  { "TrackEvent", 49, "chrome_active_processes", SL_PF_MESSAGE, "ChromeActiveProcesses" },
  { "ChromeActiveProcesses", 1, "pid", SL_PF_INT32, .is_repeated = TRUE },
  { "TrackEvent", 52, "correlation_id", SL_PF_UINT64 },
  { "TrackEvent", 53, "correlation_id", SL_PF_STRING },
  { "TrackEvent", 55, "callstack", SL_PF_MESSAGE, "TrackEvent.Callstack" },
  { "TrackEvent.Callstack", 1, "frames", SL_PF_MESSAGE, "TrackEvent.Callstack.Frame", TRUE },
  { "TrackEvent.Callstack.Frame", 1, "function_name", SL_PF_STRING },
  { "TrackEvent.Callstack.Frame", 2, "source_file", SL_PF_STRING },
  { "TrackEvent.Callstack.Frame", 3, "line_number", SL_PF_UINT32 },
};

uint32_t
sl_pf_schema_type (SlPfSchema *schema, SlText name)
{
  return sl_interner_add (schema->texts, name);
}

static void
add_field (SlPfSchema *schema, uint32_t type, uint64_t number, SlPfField field)
{
  if (sl_pair_index_add (&schema->keys, type, number) < schema->fields.len)
    return;
  field.name = sl_interner_get (schema->texts, sl_interner_add (schema->texts, field.name));
  *sl_array_add (&schema->fields) = field;
}

static uint32_t
known_type (SlPfSchema *schema, const char *name)
{
  g_autofree char *full = g_strconcat (PACKAGE, name, NULL);

  return sl_pf_schema_type (schema, sl_text (full));
}

void
sl_pf_schema_init (SlPfSchema *schema)
{
  *schema = (SlPfSchema){ sl_interner_new () };
  schema->event = known_type (schema, "TrackEvent");
  schema->location = known_type (schema, "SourceLocation");
  schema->annotation = known_type (schema, "DebugAnnotation");
  for (size_t i = 0; i < G_N_ELEMENTS (KNOWN); i++)
    {
      SlPfField field = { sl_text (KNOWN[i].name), KNOWN[i].type, KNOWN[i].is_repeated,
                          KNOWN[i].of ? known_type (schema, KNOWN[i].of) : KNOWN[i].table };
      add_field (schema, known_type (schema, KNOWN[i].message), KNOWN[i].number, field);
    }
}

void
sl_pf_schema_clear (SlPfSchema *schema)
{
  sl_interner_free (schema->texts);
  sl_pair_index_clear (&schema->keys);
  sl_array_clear (&schema->fields);
}

const SlPfField *
sl_pf_schema_find (const SlPfSchema *schema, uint32_t type, uint64_t number)
{
  uint32_t index = sl_pair_index_find (&schema->keys, type, number);

  return index == SL_NO_INDEX ? NULL : &schema->fields.items[index];
}

/* `message` is the type that the field is in, unless it extends another. */
static void
describe_field (SlPfSchema *schema, uint32_t message, SlText descriptor)
{
  const SlText location_suffix = SL_TEXT ("location_iid");
  SlProtoField fields[FIELD_TYPE_NAME + 1];

  if (!sl_proto_get_all (descriptor, fields, G_N_ELEMENTS (fields)) || fields[FIELD_TYPE].value == 0
      || fields[FIELD_TYPE].value > SL_PF_SINT64)
    return;

  SlPfField field
      = { fields[NAME].bytes, (SlPfFieldType) fields[FIELD_TYPE].value, fields[FIELD_LABEL].value == LABEL_REPEATED,
          sl_pf_schema_type (schema, fields[FIELD_TYPE_NAME].bytes) };
  if (field.of == schema->annotation || field.of == schema->location)
    field.type = field.of == schema->annotation ? SL_PF_ANNOTATION : SL_PF_LOCATION;
  else if (field.name.length >= location_suffix.length
           && memcmp (field.name.bytes + field.name.length - location_suffix.length, location_suffix.bytes,
                      location_suffix.length)
                  == 0)
    {
      field.type = SL_PF_LOCATION_IID;
      field.name.length -= strlen ("_iid");
    }
  if (fields[FIELD_EXTENDS].number)
    message = sl_pf_schema_type (schema, fields[FIELD_EXTENDS].bytes);
  add_field (schema, message, fields[FIELD_NUMBER].value, field);
}

/* The type called `name` inside `outer`, or 0 if its name is too long. */
static uint32_t
inner_type (SlPfSchema *schema, uint32_t outer, SlText name)
{
  SlText prefix = sl_interner_get (schema->texts, outer);
  char full[MAX_NAME_BYTES];

  if (prefix.length + 1 + name.length > sizeof full)
    return 0;
  memcpy (mempcpy (mempcpy (full, prefix.bytes, prefix.length), ".", 1), name.bytes, name.length);
  return sl_pf_schema_type (schema, (SlText){ full, prefix.length + 1 + name.length });
}

static void
describe_enum (SlPfSchema *schema, uint32_t outer, SlText descriptor)
{
  uint32_t type = inner_type (schema, outer, sl_proto_get (descriptor, NAME).bytes);
  SlProtoField value;

  for (SlProtoReader reader = sl_proto_reader (descriptor); type && sl_proto_find (&reader, ENUM_VALUE, &value);)
    add_field (schema, type, sl_proto_get (value.bytes, VALUE_NUMBER).value,
               (SlPfField){ sl_proto_get (value.bytes, NAME).bytes, SL_PF_IGNORED });
}

/* A file or a message, which hold the same things under different numbers. */
typedef struct
{
  SlProtoReader rest;
  uint32_t type;
} Scope;

static void
describe_file (SlPfSchema *schema, SlText file)
{
  SlText package = sl_proto_get (file, FILE_PACKAGE).bytes;
  Scope scopes[MAX_NAME_BYTES + 1]
      = { { sl_proto_reader (file), package.length ? inner_type (schema, 0, package) : 0 } };
  SlProtoField field;

  for (uint32_t depth = 1; depth > 0;)
    {
      Scope *scope = &scopes[depth - 1];
      if (!sl_proto_next (&scope->rest, &field))
        depth--;
      else if (field.number == (depth == 1 ? FILE_ENUM : MESSAGE_ENUM))
        describe_enum (schema, scope->type, field.bytes);
      else if (depth == 1 ? field.number == FILE_EXTENSION
                          : field.number == MESSAGE_EXTENSION || field.number == MESSAGE_FIELD)
        describe_field (schema, scope->type, field.bytes);
      else if (field.number == (depth == 1 ? FILE_MESSAGE : MESSAGE_MESSAGE))
        {
          uint32_t type = inner_type (schema, scope->type, sl_proto_get (field.bytes, NAME).bytes);
          if (type)
            scopes[depth++] = (Scope){ sl_proto_reader (field.bytes), type };
        }
    }
}

void
sl_pf_schema_add (SlPfSchema *schema, SlText extensions)
{
  SlProtoReader files = sl_proto_reader (sl_proto_get (extensions, EXTENSIONS_SET).bytes);
  SlProtoField file;

  while (sl_proto_find (&files, SET_FILE, &file))
    describe_file (schema, file.bytes);
}
