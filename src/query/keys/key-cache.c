/* Values are worked out with no lock held, so a job never waits for another, and can always be cancelled. */
#include "query/keys/key-cache.h"

typedef struct
{
  GQueue recent; /* of SlKeyValues, the latest first */
  uint32_t n_holds;
} Cache;

static void
trim (Cache *cache, uint32_t n_kept)
{
  while (cache->recent.length > n_kept)
    sl_key_values_unref (g_queue_pop_tail (&cache->recent));
}

static void
free_cache (gpointer cache)
{
  trim (cache, 0);
  g_free (cache);
}

static Cache *
lock_cache (const SlTrace *trace)
{
  SlCacheSlot *slot = trace->cache;

  pthread_mutex_lock (&slot->lock);
  if (!slot->data)
    {
      slot->data = g_new0 (Cache, 1);
      slot->free_data = free_cache;
    }
  return slot->data;
}

static void
unlock_cache (const SlTrace *trace)
{
  pthread_mutex_unlock (&trace->cache->lock);
}

/* Makes the key the latest and gives a reference to its values, or gives NULL. */
static SlKeyValues *
use (Cache *cache, const SlKey *key)
{
  for (GList *link = cache->recent.head; link; link = link->next)
    if (g_str_equal (((const SlKeyValues *) link->data)->key->text, key->text))
      {
        g_queue_unlink (&cache->recent, link);
        g_queue_push_head_link (&cache->recent, link);
        return sl_key_values_ref (link->data);
      }
  return NULL;
}

/* Without the key, it makes room for it, so that the oldest is gone before the new one takes memory. */
static SlKeyValues *
look_up (const SlTrace *trace, const SlKey *key)
{
  Cache *cache = lock_cache (trace);
  SlKeyValues *values = use (cache, key);

  if (!values)
    trim (cache, SL_CACHED_KEYS - 1);
  unlock_cache (trace);
  return values;
}

/* If another thread has kept the same key meanwhile, it gives that one's values. */
static SlKeyValues *
keep (const SlTrace *trace, const SlKeyValues *values)
{
  Cache *cache = lock_cache (trace);
  SlKeyValues *earlier = use (cache, values->key);

  if (!earlier && cache->n_holds > 0)
    g_queue_push_head (&cache->recent, sl_key_values_ref (values));
  trim (cache, SL_CACHED_KEYS);
  unlock_cache (trace);
  return earlier ? earlier : sl_key_values_ref (values);
}

SlKeyValues *
sl_key_cache_get (const SlTrace *trace, const char *key, SlJob *job, GError **error)
{
  g_autoptr (SlKey) parsed = sl_key_parse (key, error);
  SlKeyValues *known = parsed ? look_up (trace, parsed) : NULL;

  if (!parsed || known)
    return known;

  g_autoptr (SlKeyValues) values = sl_key_values_new (trace, key, job, error);
  return values ? keep (trace, values) : NULL;
}

void
sl_key_cache_hold (const SlTrace *trace)
{
  lock_cache (trace)->n_holds++;
  unlock_cache (trace);
}

void
sl_key_cache_release (const SlTrace *trace)
{
  Cache *cache = lock_cache (trace);

  if (--cache->n_holds == 0)
    trim (cache, 0);
  unlock_cache (trace);
}
