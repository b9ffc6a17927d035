/* The names and types of an event's typed fields: the well-known ones, and those that the trace itself describes. */
#pragma once

#include "formats/perfetto/values.h"

/* The first have the numbers that protobuf's descriptors give them. */
typedef enum
{
  SL_PF_DOUBLE = 1,
  SL_PF_FLOAT,
  SL_PF_INT64,
  SL_PF_UINT64,
  SL_PF_INT32,
  SL_PF_FIXED64,
  SL_PF_FIXED32,
  SL_PF_BOOL,
  SL_PF_STRING,
  SL_PF_GROUP,
  SL_PF_MESSAGE,
  SL_PF_BYTES,
  SL_PF_UINT32,
  SL_PF_ENUM,
  SL_PF_SFIXED32,
  SL_PF_SFIXED64,
  SL_PF_SINT32,
  SL_PF_SINT64,

  SL_PF_ANNOTATION,
  SL_PF_LOCATION,
  SL_PF_LOCATION_IID,
  SL_PF_TEXT_IID,
  SL_PF_INLINE,  /* a message whose fields count as those of the message around it */
  SL_PF_IGNORED, /* is no argument */
} SlPfFieldType;

/* A message's field, or an enum's value. */
typedef struct
{
  SlText name;
  SlPfFieldType type;
  gboolean is_repeated;
  uint32_t of; /* the id of its message or enum, or the table of its iid */
} SlPfField;

typedef struct
{
  SlInterner *texts; /* a type's id is that of its full name */
  SlPairIndex keys;  /* of a type and a number */
  SL_ARRAY (SlPfField) fields;
  uint32_t event, location, annotation; /* those types */
} SlPfSchema;

void sl_pf_schema_init (SlPfSchema *schema);
void sl_pf_schema_clear (SlPfSchema *schema);

/* Takes an ExtensionDescriptor. A field that is known already stays as it is. */
void sl_pf_schema_add (SlPfSchema *schema, SlText extensions);

/* Takes a full name, such as ".perfetto.protos.TrackEvent". */
uint32_t sl_pf_schema_type (SlPfSchema *schema, SlText name);

/* NULL if it is not known. The address lasts until the schema is added to. */
const SlPfField *sl_pf_schema_find (const SlPfSchema *schema, uint32_t type, uint64_t number);
