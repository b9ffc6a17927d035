/* The fast way to add up by one key that has few values, such as the name. It gives what groups.c would. */
#pragma once

#include "query/aggregate/group-set.h"

typedef struct SlFewGroups SlFewGroups;

/* NULL for any other query. It serves one worker, and adds to `set`. */
SlFewGroups *sl_few_groups_new (const SlGroupQuery *query, SlGroupSet *set);
void sl_few_groups_free (SlFewGroups *few);

void sl_few_groups_add (SlFewGroups *few, const SlSlice *slice, SlJob *job);
