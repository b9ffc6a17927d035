/* The `source` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/source/listing.h"

static char *function;
static GStrv mappings;

static const GOptionEntry options[] = {
  { "function", 0, 0, SL_OPTION_TEXT, &function, N_ ("Give this function; the default has the heaviest line"),
    N_ ("NAME") },
  { "map", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &mappings, N_ ("Look under TO for paths that start with FROM"),
    N_ ("FROM=TO") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
prepare (SlRequest *request, GError **error)
{
  for (GStrv mapping = mappings; mapping && *mapping; mapping++)
    if (!strchr (*mapping, '='))
      return sl_usage_error (error, _ ("--map takes FROM=TO"));
  return TRUE;
}

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  const SlListingQuery query = { SL_NO_SPAN, function, request->paths[0], (const char *const *) mappings };
  g_autoptr (SlListing) listing = scope ? sl_listing_new (scope, query, request->job, error) : NULL;
  g_autoptr (SlTable) table = listing ? sl_listing_table (listing) : NULL;

  if (listing && function && !listing->is_sampled)
    return sl_usage_error (error, _ ("no sample in this view has a function called “%s”"), function);
  if (listing && !listing->file)
    sl_request_say (request,
                    function ? _ ("no sample of that function has a source file") : _ ("no sample has a source file"));
  else if (listing && !listing->text)
    sl_request_say (request, _ ("%s cannot be read here; --map says where it is"), listing->file);
  else if (listing && listing->elsewhere)
    sl_request_say (request, _ ("%s is heavier, but cannot be read here; --map says where it is"), listing->elsewhere);
  return sl_request_write_table (request, table, error);
}

const SlCommand sl_command_source = {
  .name = "source",
  .summary = N_ ("Give the weight of each line of a sampled function"),
  .options = options,
  .prepare = prepare,
  .run = run,
};
