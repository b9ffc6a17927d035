/* Each oddity of Chrome JSON, as a tiny trace beside what it must give. */
#include "describe.h"
#include "formats/chrome/reader.h"
#include "support.h"

#define X(name, ts, dur) "{'ph':'X','name':'" #name "','ts':" #ts ",'dur':" #dur "},"
#define MARK(phase, name, ts) "{'ph':'" #phase "','name':'" #name "','ts':" #ts "},"
#define ASYNC(phase, name, ts, id) "{'ph':'" #phase "','name':'" #name "','ts':" #ts ",'id':" #id "},"
#define IN(pid, phase, ts, id) "{'ph':'" #phase "','name':'a','pid':" #pid ",'ts':" #ts "," id "},"
#define PROFILE(ts) "{'ph':'P','name':'Profile','id':1,'ts':" #ts "},"
#define CHUNK(name)                                                                                                    \
  "{'ph':'P','name':'ProfileChunk','id':1,'ts':0,'args':{'data':{'timeDeltas':[1,1],'cpuProfile':{'samples':[1,1],"    \
  "'nodes':[{'id':1,'callFrame':{'functionName':'" #name "'}}]}}}},"

typedef struct
{
  const char *name, *json, *rows, *notes;
  const char *also; /* somewhere in the full description */
} Case;

/* clang-format off */
static const Case CASES[] = {
  { "parents-first-tie", "[" X (root, 0, 9) X (outer, 1, 2) X (inner, 1, 2),
    "Thread 0 0: root 0-9\nThread 0 1: outer 1-3\nThread 0 2: inner 1-3", "" },
  { "children-first-tie", "[" X (inner, 1, 2) X (outer, 1, 2) X (root, 0, 9),
    "Thread 0 0: root 0-9\nThread 0 1: outer 1-3\nThread 0 2: inner 1-3", "" },
  { "fits-only-in-overflow", "[" X (a, 0, 40) X (b, 30, 30) X (c, 45, 5) X (d, 70, 1),
    "Thread 0 0: a 0-40 d 70-71\nThread 0 0: b 30-60\nThread 0 1: c 45-50", "overlap×1" },
  { "overflow-stack-is-reused", "[" X (a, 0, 10) X (b, 5, 10) X (c, 20, 10) X (d, 25, 10),
    "Thread 0 0: a 0-10 c 20-30\nThread 0 0: b 5-15 d 25-35", "overlap×2" },
  { "nanosecond-tick", "[" X (a, 0, 10.5) X (b, 5, 5.501) X (c, 6, 5.5),
    "Thread 0 0: a 0-10.5\nThread 0 1: b 5-10.5\nThread 0 0: c 6-11.5", "overlap×1" },
  { "negative-duration", "[" X (a, 0, 9) X (b, 1, -5) X (c, 2, -1),
    "Thread 0 0: a 0-9\nThread 0 1: b 1-1 c 2-9?", "unfinished×1 negative-duration×1" },
  { "unfinished-ends-with-parent", "[" MARK (B, a, 0) MARK (B, b, 0) MARK (E, a, 5) X (c, 8, 1),
    "Thread 0 0: a 0-5 c 8-9\nThread 0 1: b 0-5?", "unfinished×1" },
  { "marks-out-of-order", "[" MARK (E, a, 9) MARK (B, b, 1) MARK (B, a, 0) MARK (E, b, 2),
    "Thread 0 0: a 0-9\nThread 0 1: b 1-2", "" },
  { "closed-out-of-turn", "[" MARK (B, a, 0) MARK (B, b, 2) MARK (E, a, 4) MARK (E, b, 8),
    "Thread 0 0: a 0-4\nThread 0 0: b 2-8", "overlap×1" },
  { "empty-spans-in-a-row", "[" MARK (B, a, 0) MARK (E, a, 0) MARK (B, b, 0) MARK (E, b, 0),
    "Thread 0 0: a 0-0 b 0-0", "" },
  { "empty-is-no-parent", "[" X (a, 0, 9) X (b, 5, 0) X (c, 5, 0) X (d, 9, 0) X (e, 9, 0),
    "Thread 0 0: a 0-9 d 9-9 e 9-9\nThread 0 1: b 5-5 c 5-5", "" },
  { "empty-with-children-first", "[" X (b, 1, 1) X (c, 3, 0) X (a, 0, 3) X (d, 3, 0) X (e, 4, 0) X (f, 4, 0) X (g, 4, 1) X (h, 4, 2),
    "Thread 0 0: a 0-3 c 3-3 d 3-3 h 4-6\nThread 0 1: b 1-2 g 4-5\nThread 0 2: e 4-4 f 4-4", "" },
  { "empty-pairs-nest-as-written", "[" X (x, 0, 9) MARK (B, a, 1) MARK (B, b, 1) MARK (E, b, 1) MARK (E, a, 1) MARK (B, c, 1)
      MARK (E, c, 1) X (y, 1, 0),
    "Thread 0 0: x 0-9\nThread 0 1: a 1-1 c 1-1 y 1-1\nThread 0 2: b 1-1", "" },
  { "empty-async-pairs", "[" ASYNC (b, f, 1, 0) ASYNC (e, f, 1, 0) ASYNC (b, f, 1, 0) ASYNC (e, f, 1, 0), "f 0: f 0-0 f 0-0", "" },
  { "adjacent-pairs-cross", "[" MARK (B, all, 0) MARK (B, a, 1) MARK (E, , 4) MARK (B, b, 3) MARK (E, , 6) MARK (E, , 9),
    "Thread 0 0: all 0-9\nThread 0 1: a 1-4\nThread 0 0: b 3-6", "overlap×1" },
  { "miri-lane-is-a-stack", "[{'ph':'i','name':'i','cat':'miri::x','ts':0}," ASYNC (b, f, 0, 1) ASYNC (b, f, 1, 2) ASYNC (b, f, 2, 3)
      ASYNC (e, f, 3, 2) ASYNC (e, f, 5, 3) ASYNC (e, f, 9, 1),
    "f 0: f 0-9\nf 1: f 1-3\nf 0: f 2-5\nThread 0 0: i @0", "overlap×1" },
  { "flow-between-async", "[{'ph':'b','name':'a','ts':0,'id':1},{'ph':'e','name':'a','ts':2,'id':1,'bind_id':7,'flow_out':true},"
      "{'ph':'S','name':'b','ts':3,'id':2,'bind_id':7,'flow_in':true},{'ph':'F','name':'b','ts':4,'id':2}]",
    "a 0: a 0-2\nb 0: b 3-4", "", "flow a>b" },
  { "profile-id-used-again", "[" PROFILE (0) CHUNK (f) PROFILE (100) CHUNK (g), "Thread 0 0: f 1-3 g 101-103", "" },
  { "number-forms", "[" X (a, 1e0, '2.5E1') X (b, 2.0004, 0.0005) "{'ph':'X','name':'c','tid':0.0,'pid':'0','ts':3,'dur':1}",
    "Thread 0 0: a 0-25\nThread 0 1: b 1-1.001 c 2-3", "" },
  { "time-too-large", "[" X (a, 0, 1) X (b, 1e30, 1) X (c, 1, 1e300), "Thread 0 0: a 0-1", "bad-event×2" },
  { "cpu-time", "[{'ph':'B','name':'a','ts':0,'tts':4},{'ph':'E','ts':9,'tts':7},{'ph':'X','name':'b','ts':1,'dur':2,'tdur':1}]",
    "Thread 0 0: a 0-9\nThread 0 1: b 1-3", "", "a 0-9  0 3000{}\nThread 0 1: b 1-3  0 1000{}" },
  { "lane-nests-by-time", "[" ASYNC (b, f, 0, 1) ASYNC (b, f, 1, 2) ASYNC (e, f, 2, 2) ASYNC (e, f, 9, 1),
    "f 0: f 0-9\nf 1: f 1-2", "" },
  { "lane-is-packed", "[" ASYNC (b, f, 0, 1) ASYNC (b, f, 1, 2) ASYNC (b, g, 2, 2) ASYNC (e, g, 3, 2) ASYNC (e, f, 4, 1)
      ASYNC (b, f, 5, 3) ASYNC (e, f, 6, 2) ASYNC (e, f, 9, 3),
    "f 0: f 0-4 f 5-9\nf 0: f 1-6\nf 1: g 2-3", "" },
  { "later-adjacent-pair-is-parent", "[" ASYNC (b, in, 0, 0) ASYNC (e, in, 5, 0) ASYNC (b, out, 0, 0) ASYNC (e, out, 5, 0),
    "out 0: out 0-5\nout 1: in 0-5", "" },
  { "id-looks-at-home-first", "[" IN (1, b, 0, "'id':7") IN (2, b, 1, "'id':7") IN (1, e, 2, "'id':7") IN (3, e, 9, "'id':'7'"),
    "a 0: a 0-2\na 0: a 1-9", "" },
  { "local-id", "[" IN (1, b, 0, "'id2':{'local':7}") IN (2, e, 4, "'id2':{'local':7}"),
    "a 0: a 0-4?", "unmatched-end×1 unfinished×1" },
  { "global-id", "[" IN (1, b, 0, "'id2':{'global':7}") IN (2, e, 4, "'id2':{'global':7}"), "a 0: a 0-4", "" },
  { "bound-flow", "[{'ph':'X','name':'a','ts':0,'dur':5,'bind_id':1,'flow_out':true}," X (child, 0, 1)
      "{'ph':'X','name':'b','tid':1,'ts':6,'dur':1,'bind_id':1,'flow_in':true}]",
    "Thread 0 0: a 0-5\nThread 0 1: child 0-1\nThread 1 0: b 6-7", "", "flow a>b" },
  { "flow-steps", "[" X (a, 0, 1) X (b, 2, 1) X (c, 5, 1) ASYNC (s, f, 1, 1) ASYNC (t, f, 2, 1) ASYNC (f, f, 4, 1),
    "Thread 0 0: a 0-1 b 2-3 c 5-6", "", "flow a>b\nflow b>c" },
  { "counter-ids", "[{'ph':'C','name':'n','id':2,'ts':1,'args':{'v':'3'}},{'ph':'C','name':'n','id':2,'ts':0,'args':{'v':1e1,'w':[]}}]",
    "", "bad-event×1", "counter n/2/v 0=10 1000=3" },
  { "sample-events", "{'traceEvents':[{'ph':'P','ts':0,'sf':2},{'ph':'P','ts':2,'sf':'1'},{'ph':'P','ts':3,'sf':2}],"
      "'stackFrames':{'1':{'name':'main'},'2':{'name':'f','parent':'1'}}}",
    "Thread 0 0: main 0-4\nThread 0 1: f 0-2 f 3-4", "" },
  { "frame-cycle", "{'samples':[{'ts':0,'sf':1},{'ts':1,'sf':1}],'stackFrames':{'1':{'name':'a','parent':2},'2':{'name':'b','parent':1}}}",
    "Thread 0 0: b 0-2\nThread 0 1: a 0-2", "bad-event×1" },
  { "cpuprofile", "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2]},{'id':2,'callFrame':{'functionName':''},"
      "'children':[3]},{'id':3,'callFrame':{'functionName':'g'}}],'startTime':5,'samples':[2,3,2],'timeDeltas':[0,10,-4]}",
    "Thread 0 0: (anonymous) 0-14\nThread 0 1: g 10-14", "" },
  { "uftrace-thread-name", "[{'ph':'M','name':'thread_name','pid':8,'args':{'name':'w'}},{'ph':'i','name':'a','pid':7,'tid':8,'ts':0}]",
    "w 0: a @0", "" },
  { "sort-index", "[{'ph':'M','name':'thread_sort_index','tid':2,'args':{'sort_index':-1}},{'ph':'R','name':'a','tid':10,'ts':0},"
      "{'ph':'I','name':'b','tid':2,'ts':0},{'ph':'i','name':'c','tid':1,'ts':0}]",
    "Thread 2 0: b @0\nThread 1 0: c @0\nThread 10 0: a @0", "" },
  { "unsupported", "[" X (a, 0, 1) "{'ph':'O','ts':0},{'ph':'O'},{'ph':'N','ts':0}]", "Thread 0 0: a 0-1",
    "unsupported-event×3", "“O” 2, “N” 1" },
  { "sloppy-arguments", "[{'ph':'i','name':'C:\\util','ts':0,'args':{,'a':nan,'b':[1,,2,],'c':-Infinity,},'.line':7,}]",
    "Thread 0 0: C:\\util @0", "bad-text×1", "{\"a\":\"nan\",\"b\":[1,2],\"c\":\"-Infinity\",\".line\":7}" },
  { "argument-numbers", "[{'ph':'i','name':'a','ts':0,'tid':1e1,'args':{'a':12.0,'b':1.250e1,'c':100,'d':1e999}},"
      "{'ph':'M','name':'thread_name','tid':10,'args':{'name':null}}]",
    "Thread 10 0: a @0", "", "{\"a\":12,\"b\":12.5,\"c\":100,\"d\":1e999}" },
  { "escaped-keys", "[{'\\u0070h':'\\u0069','n\\u0061me':'\\ud83d\\ude00','ts':0}]", "Thread 0 0: 😀 @0", "" },
  { "broken-in-a-row", "[" X (a, 0, 1) "{'ph':'X','name':'b'x'},{'ph':'X','name':,},{'ph':'X','name':'c','ts':2,'dur':1," X (d, 4, 1) "7,]",
    "Thread 0 0: a 0-1 d 4-5", "bad-event×4" },
  { "broken-last", "{'traceEvents':[" X (a, 0, 1) "{'ph':'X','name':'b'x'}],'kept':1}", "Thread 0 0: a 0-1", "bad-event×1", "{\"kept\":1}" },
  { "broken-member", "{'cmd':'a'b','traceEvents':[" X (a, 0, 1) "]}", "Thread 0 0: a 0-1", "bad-event×1" },
  { "lines-with-a-broken-one", "{'ph':'i','name':'a','ts':0}\n{'ph':'i','na\n{'ph':'i','name':'b','ts':1}\n", "Thread 0 0: a @0 b @1", "bad-event×1" },
  { "restarted-array", "[" X (a, 0, 1) "\n[" X (b, 2, 1), "Thread 0 0: a 0-1 b 2-3", "" },
  { "object-never-closed", "{'traceEvents':[" X (a, 0, 1) "]", "Thread 0 0: a 0-1", "truncated×1" },
};
/* clang-format on */

static void
test_case (gconstpointer data)
{
  const Case *expected = data;

  for (uint32_t chunk_bytes = 0; chunk_bytes < 200; chunk_bytes += 13)
    {
      sl_json_set_chunk_bytes (chunk_bytes);

      g_autoptr (SlTrace) trace = sl_test_trace (expected->json);
      g_autofree char *rows = describe_rows (trace), *notes = describe_notes (trace), *all = describe_all (trace);
      g_assert_cmpstr (rows, ==, expected->rows);
      g_assert_cmpstr (notes, ==, expected->notes);
      if (expected->also && !strstr (all, expected->also))
        g_assert_cmpstr (all, ==, expected->also);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (CASES); i++)
    {
      g_autofree char *path = g_strconcat ("/oddity/", CASES[i].name, NULL);
      g_test_add_data_func (path, &CASES[i], test_case);
    }
  return g_test_run ();
}
