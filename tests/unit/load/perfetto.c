/* Each feature and trap of Perfetto's protobuf, as a tiny trace beside what it must give. wire.h has the notation, and
 * base/protobuf/perfetto-fields.h the numbers. */
#include "base/bounds.h"
#include "base/error.h"
#include "base/parallel.h"
#include "describe.h"
#include "formats/loaders.h"
#include "model/args.h"
#include "wire.h"

#define PACKET(fields) "1{" fields "} "
#define IN(sequence, fields) PACKET ("10:" #sequence " " fields)
#define EVENT(time, fields) PACKET ("8:" #time " 11{" fields "}")
#define BEGIN(time, track, name) EVENT (time, "9:1 11:" #track " 23:'" #name "'")
#define END(time, track) EVENT (time, "9:2 11:" #track)
#define SPAN(start, end, track, name) BEGIN (start, track, name) END (end, track)
#define MARK(time, track, name) EVENT (time, "9:3 11:" #track " 23:'" #name "'")
#define VALUE(time, track, value) EVENT (time, "9:4 11:" #track " 30:" #value)
#define WITH(fields) EVENT (0, "9:3 23:'a' " fields)
#define LEGACY(time, name, legacy, more) EVENT (time, "23:'" #name "' 6{" legacy "} " more)
#define TRACK(uuid, fields) PACKET ("60{1:" #uuid " " fields "}")
#define THREAD(uuid, tid, name) TRACK (uuid, "4{1:1 2:" #tid " 5:'" #name "'}")
#define PROCESS(uuid, pid, name) TRACK (uuid, "3{1:" #pid " 6:'" #name "'}")
#define MAIN PROCESS (9, 1, P) THREAD (1, 1, T)
#define CPU(number, fields) PACKET ("1{1:" #number " " fields "}")
#define SWITCH(time, state, tid, name) "2{1:" #time " 4{4:" #state " 5:'" #name "' 6:" #tid " 7:120}} "
#define PRINT(time, tid, text) "2{1:" #time " 2:" #tid " 3{2:'" text "\n'}} "
#define DESCRIPTION                                                                                                    \
  PACKET ("72{1{1{2:'p' 4{1:'Job' 2{1:'size' 3:1 5:17} 2{1:'mood' 3:2 5:14 6:'.p.Job.Mood'} 2{1:'ids' 3:3 4:3 5:4} "   \
          "2{1:'at_location_iid' 3:4 5:4} 2{1:'notes' 3:99 4:3 5:11 6:'.perfetto.protos.DebugAnnotation'} "            \
          "4{1:'Mood' 2{1:'GLAD' 2:1}} 6{1:'job' 2:'.perfetto.protos.TrackEvent' 3:1000 5:11 6:'.p.Job'}}}}}")

typedef struct
{
  const char *name, *trace, *contents, *notes;
  const char *also; /* somewhere in the full description */
} Case;

/* clang-format off */
static const Case CASES[] = {
  /* Tracks */
  { "thread", MAIN BEGIN (1, 1, a) SPAN (2, 3, 1, b) MARK (4, 1, c) END (5, 1),
    "P > T thread 0: a 1-5\nP > T thread 1: b 2-3\nP > T instant 0: c 4", "" },
  { "out-of-time-order", MAIN END (5, 1) SPAN (2, 3, 1, b) BEGIN (1, 1, a), "P > T thread 0: a 1-5\nP > T thread 1: b 2-3", "" },
  { "nested-tracks", MAIN TRACK (18446744073709551615, "2:'A' 5:9") TRACK (3, "10:'B' 5:18446744073709551615")
      TRACK (4, "13:'C' 5:1") SPAN (1, 2, 3, b) SPAN (1, 2, 4, c) SPAN (1, 2, 9, p) SPAN (1, 2, 0, g),
    "Global events async 0: g 1-2\nP > Process events async 0: p 1-2\nP > A > B async 0: b 1-2\nP > T > C async 0: c 1-2", "" },
  { "late-descriptors", BEGIN (1, 1, a) MARK (1, 2, b) TRACK (2, "2:'B' 5:3") MAIN END (2, 1) TRACK (3, "2:'A' 5:9"),
    "P > A > B instant 0: b 1\nP > T thread 0: a 1-2", "" },
  { "no-descriptor", SPAN (1, 2, 7, a) SPAN (3, 4, 7, b), "a async 0: a 1-2 b 3-4", "" },
  { "nameless-repeat", MAIN TRACK (2, "2:'A'") TRACK (2, "") TRACK (1, "4{1:1 2:1}") MARK (1, 2, a) MARK (1, 1, b),
    "A instant 0: a 1\nP > T instant 0: b 1", "" },
  { "siblings-merge", TRACK (1, "2:'A'") TRACK (2, "2:'A'") SPAN (1, 4, 1, a) SPAN (2, 3, 2, b) SPAN (5, 6, 2, c),
    "A async 0: a 1-4 c 5-6\nA async 0: b 2-3", "" },
  { "merge-never-or-by-key", TRACK (1, "2:'A' 15:2") TRACK (2, "2:'A' 15:2") TRACK (3, "2:'B' 15:3 16:'k'")
      TRACK (4, "2:'C' 15:3 16:'k'") TRACK (5, "2:'B' 15:3 17:1")
      MARK (1, 1, a) MARK (2, 2, b) MARK (3, 3, c) MARK (4, 4, d) MARK (5, 5, e),
    "A instant 0: a 1\nA instant 0: b 2\nB instant 0: c 3 d 4\nB instant 0: e 5", "" },
  { "order-by-rank", TRACK (1, "2:'R' 11:3") TRACK (2, "2:'A' 5:1 12:1") TRACK (3, "2:'B' 5:1 12:-1") MARK (1, 2, a) MARK (2, 3, b),
    "R > B instant 0: b 2\nR > A instant 0: a 1", "" },
  { "order-by-time", TRACK (1, "2:'R' 11:2") TRACK (2, "2:'A' 5:1") TRACK (3, "2:'B' 5:1") MARK (2, 2, a) MARK (1, 3, b),
    "R > B instant 0: b 1\nR > A instant 0: a 2", "" },
  { "order-by-name", TRACK (1, "2:'R' 11:1") TRACK (2, "2:'B' 5:1") TRACK (3, "2:'A' 5:1 12:5") MARK (1, 2, b) MARK (2, 3, a),
    "R > A instant 0: a 2\nR > B instant 0: b 1", "" },
  { "cycle-of-parents", TRACK (1, "2:'A' 5:2") TRACK (2, "2:'B' 5:1") MARK (1, 1, a), "A instant 0: a 1", "bad-event×1" },
  { "second-track-of-a-thread", MAIN TRACK (2, "4{1:1 2:1} 9:1") SPAN (1, 3, 1, a) SPAN (2, 4, 2, b) SPAN (5, 6, 2, c),
    "P > T thread 0: a 1-3 c 5-6\nP > T thread 0: b 2-4", "overlap×1" },
  { "ids-used-again", MAIN THREAD (2, 1, U) PROCESS (8, 1, Q) THREAD (3, 1, V) MARK (1, 1, a) MARK (2, 2, b) MARK (3, 3, c),
    "P > T instant 0: a 1\nP > U instant 0: b 2\nQ > V instant 0: c 3", "" },
  { "command-as-name", PROCESS (8, 1, /bin/chromium --x --type=gpu --y) PROCESS (9, 2, Browser) PROCESS (9, 2, /bin/c --x)
      TRACK (7, "3{1:3} 6{1:2}") MARK (1, 8, a) MARK (1, 9, b) MARK (1, 7, c),
    "chromium --type=gpu > Process events instant 0: a 1\nBrowser > Process events instant 0: b 1\n"
    "Renderer > Process events instant 0: c 1", "" },
  { "which-track", PROCESS (9, 1, P) IN (1, "8:1 11{9:3 23:'global'}") IN (1, "60{1:1 4{1:1 2:1 5:'T'}}")
      IN (1, "8:2 11{9:3 23:'thread'}") IN (1, "59{11{11:9}} 8:3 11{9:3 23:'default'}") IN (1, "8:4 11{9:3 11:0 23:'zero'}"),
    "Global events instant 0: global 1 zero 4\nP > Process events instant 0: default 3\nP > T instant 0: thread 2", "" },

  /* Pairing */
  { "surplus-and-named-ends", MAIN END (0, 1) BEGIN (1, 1, a) EVENT (2, "9:2 11:1 23:'b'") EVENT (3, "9:2 11:1 23:'a'") BEGIN (4, 1, c) MARK (6, 1, d),
    "P > T thread 0: a 1-3 c 4-6?\nP > T instant 0: d 6", "unmatched-end×2 unfinished×1" },
  { "end-of-a-category", MAIN EVENT (1, "9:1 11:1 22:'x' 23:'a'") BEGIN (2, 1, b) EVENT (3, "9:2 11:1 22:'x'") END (4, 1),
    "P > T thread 0: x/a 1-3\nP > T thread 1: b 2-3?", "unmatched-end×1 unfinished×1" },
  { "states", TRACK (1, "2:'S' 18{}") EVENT (5, "9:5 11:1") EVENT (1, "9:5 11:1 23:'on'") EVENT (2, "9:5 11:1 23:'on'")
      EVENT (3, "9:5 11:1 23:'off'") EVENT (7, "9:5 11:1 23:'on'") MARK (9, 1, z),
    "S async 0: on 1-3 off 3-5 on 7-9?\nS instant 0: z 9", "unfinished×1" },

  /* Sequences */
  { "interning", IN (1, "8:1 11{9:3 3:1 3:2 10:1} 12{1{1:1 2:'x'} 1{1:2 2:'y'} 2{1:1 2:'a'}} 13:1")
      IN (2, "12{2{1:1 2:'b'}} 8:2 11{9:3 10:1}") IN (1, "8:3 11{9:3 3[2 1] 10:1}"),
    "Global events instant 0: x,y/a 1 b 2 y,x/a 3", "" },
  { "reset", IN (1, "59{11{11:5}} 12{2{1:1 2:'a'}} 8:1 11{9:3 10:1}") IN (1, "41:1 8:2 11{9:3 10:1}")
      IN (1, "12{2{1:1 2:'b'}} 8:3 11{9:3 10:1}"),
    "Global events instant 0: <unknown> 2 b 3\na instant 0: a 1", "lost-data×1" },
  { "iid-defined-again", IN (1, "12{2{1:1 2:'a'}} 8:1 11{9:3 10:1}") IN (1, "12{2{1:1 2:'b'}} 8:2 11{9:3 10:1}"),
    "Global events instant 0: a 1 b 2", "" },
  { "loss", IN (1, "13:1 8:1 11{9:3 23:'a'}") IN (1, "42:1 13:2 8:2 11{9:3 23:'lost'}") IN (1, "8:3 11{9:3 23:'b'}")
      IN (2, "13:2 8:4 11{9:3 23:'c'}") IN (1, "13:3 8:5 11{9:3 23:'d'}"),
    "Global events instant 0: a 1 b 3 c 4 d 5", "lost-data×2" },
  { "first-packet-mark", IN (1, "42:1 87:1 13:2 8:1 11{9:3 23:'a'}") IN (2, "42:1 13:3 8:2 11{9:3 23:'b'}"),
    "Global events instant 0: a 1 b 2", "" },
  { "start-overwritten", IN (1, "42:1 13:2 8:1 11{9:3 23:'lost'}") IN (1, "13:3 8:2 11{9:3 23:'a'}"),
    "Global events instant 0: a 2", "lost-data×1" },

  /* Clocks */
  { "snapshots", PACKET ("6{1{1:6 2:1000} 1{1:3 2:100}}") PACKET ("6{1{1:6 2:5000} 1{1:3 2:200}}")
      PACKET ("58:3 8:50 11{9:3 23:'a'}") PACKET ("58:3 8:150 11{9:3 23:'b'}") PACKET ("58:3 8:250 11{9:3 23:'c'}") MARK (2000, 0, d),
    "Global events instant 0: a 950 b 1050 d 2000 c 5050", "" },
  { "primary-clock", PACKET ("6{2:3 1{1:6 2:1000} 1{1:3 2:100}}") PACKET ("58:6 8:1001 11{9:3 23:'a'}") MARK (102, 0, b),
    "Global events instant 0: a 101 b 102", "" },
  { "incremental-clock", PACKET ("6{1{1:6 2:1100} 1{1:3 2:100}}") IN (1, "8:0 59{58:64} 6{1{1:3 2:2000} 1{1:64 2:7 3:1 4:10}}")
      IN (2, "59{58:64} 6{1{1:3 2:0} 1{1:64 2:0 3:1}}") IN (1, "8:1 11{9:3 23:'a'}") IN (1, "8:2 60{1:5}")
      IN (1, "58:3 8:5000 11{9:3 23:'b'}") IN (2, "8:4 11{9:3 23:'c'}") IN (1, "8:3 11{9:3 23:'d'}"),
    "Global events instant 0: c 1004 a 3010 d 3060 b 6000", "" },
  { "late-snapshot", MAIN PACKET ("58:3 8:10 11{9:3 11:1 23:'a'}") CPU (0, PRINT (1020, 1, "I|1|b"))
      PACKET ("50z{" PACKET ("58:6 8:1030 11{9:3 11:1 23:'c'}") "}") PACKET ("6{1{1:6 2:1000} 1{1:3 2:0}}"),
    "P > T instant 0: a 1010 b 1020 c 1030", "" },
  { "late-second-snapshot", MAIN PACKET ("6{1{1:3 2:0} 1{1:5 2:0}}") CPU (0, PRINT (1020, 1, "I|1|a"))
      PACKET ("6{1{1:6 2:1000} 1{1:3 2:0}}") CPU (0, PRINT (1030, 1, "I|1|b")),
    "P > T instant 0: b 30 a 1020", "bad-event×1", "a clock snapshot comes too late" },
  { "clock-with-no-snapshot", PACKET ("58:3 8:1 11{9:3 23:'a'}") PACKET ("58:64 8:2 11{9:3 23:'b'}"),
    "Global events instant 0: a 1", "bad-event×1" },
  { "bad-times", MARK (1, 0, a) MARK (9223372036854775807, 0, b) PACKET ("11{9:3 23:'c'}"), "Global events instant 0: a 1", "bad-event×2" },
  { "old-microseconds", IN (1, "43{1:1 6:'P'}") IN (1, "44{1:1 2:2 5:'T' 6:10 7:100}") IN (1, "12{2{1:1 2:'a'}} 11{1:1 2:1 6{1:1 2:66}}")
      IN (1, "11{16:12 9:3 23:'b'}") IN (1, "11{1:4 2:3 6{2:69}}"),
    "P > T thread 0: a 11000-15000 cpu 3000\nP > T instant 0: b 12000", "" },

  /* Counters */
  { "counters", MAIN TRACK (2, "2:'size' 5:9 8{3:3 4:1024}") TRACK (3, "2:'heat' 8{6:'K'}") TRACK (4, "2:'heat' 8{3:2}")
      VALUE (2, 2, -2) VALUE (1, 2, 1) EVENT (1, "9:4 11:3 44=0.5") VALUE (1, 4, 7) EVENT (2, "9:4 11:3 44=nan") EVENT (2, "9:4 11:3"),
    "heat K: 1=0.5\nheat count: 1=7\nP > size bytes: 1=1024 2=-2048", "bad-event×2" },
  { "incremental-counter", IN (1, "8:1 11{9:4 11:1 30:10}") IN (2, "8:2 11{9:4 11:1 30:5}") IN (1, "8:3 11{9:4 11:1 30:1}")
      IN (1, "13:1 8:4 11{9:4 11:1 30:2}") TRACK (1, "2:'n' 8{5:1}"),
    "n : 1=10 2=5 3=11 4=2", "" },
  { "extra-counters", TRACK (1, "2:'x' 8{}") TRACK (2, "2:'y' 8{}") PACKET ("59{11{31[1 2] 45:2}}")
      EVENT (1, "9:3 23:'a' 12[1 2]") EVENT (2, "9:3 23:'b' 31:2 12:3 12:4") EVENT (3, "9:3 23:'c' 46=1.5"),
    "Global events instant 0: a 1 b 2 c 3\nx : 1=1\ny : 1=2 2=3 3=1.5", "bad-event×1" },
  { "thread-time-as-a-counter", MAIN TRACK (2, "5:1 8{1:1 4:10 5:1}") EVENT (1, "9:1 11:1 23:'a' 31:2 12:5") VALUE (2, 2, 2) VALUE (3, 2, 1)
      EVENT (90, "9:2 11:1 31:2 12:1"),
    "P > T thread 0: a 1-90 cpu 40\nP > T > thread_time ns: 2=70 3=80", "" },
  { "thread-time", MAIN TRACK (2, "5:1 8{1:1 4:1000 5:1}") PACKET ("59{11{11:1 31:2}}") EVENT (1, "9:1 23:'a' 12:50")
      EVENT (2, "9:3 23:'b' 12:1") PACKET ("13:1 59{11{11:1 31:2}}") EVENT (9000, "9:2 12:54"),
    "P > T thread 0: a 1-9000 cpu 4000\nP > T instant 0: b 2", "" },

  /* Flows */
  { "flows", EVENT (1, "9:3 23:'a' 47#1") EVENT (3, "9:3 23:'c' 48#1") EVENT (2, "9:3 23:'b' 47#1") EVENT (4, "9:3 23:'d' 36[1 2]")
      EVENT (5, "9:3 23:'e' 42:1 47:'\x02' 47#9"),
    "Global events instant 0: a 1 b 2 c 3 d 4 e 5\nflow a>b\nflow b>c\nflow d>e", "" },
  { "flows-alone", EVENT (1, "9:3 23:'a' 47#1") EVENT (2, "9:3 23:'b' 48#2"), "Global events instant 0: a 1 b 2", "unbound-flow×1" },
  { "flow-on-an-end", BEGIN (1, 0, a) SPAN (2, 3, 0, inner) EVENT (3, "9:2 47{%07%00%00%00%00%00%00%00}") SPAN (3, 4, 0, next)
      EVENT (5, "9:3 23:'b' 48#7"),
    "Global events async 0: a 1-3 next 3-4\nGlobal events async 1: inner 2-3\nGlobal events instant 0: b 5\nflow a>b", "" },

  /* Arguments */
  { "annotations", WITH ("4{10:'b' 2:1} 4{10:'u' 3:-1} 4{10:'i' 4:-1} 4{10:'d' 5=-0.25} 4{10:'n' 5=-inf} 4{10:'p' 7:255} 4{10:'s' 6:'é\"'} 4{10:'e'}"),
    "Global events instant 0: a 0 {\"b\":true,\"u\":18446744073709551615,\"i\":-1,\"d\":-0.25,\"n\":\"-Infinity\",\"p\":\"0xff\",\"s\":\"é\\\"\",\"e\":null}", "" },
  { "nested-annotations", PACKET ("12{3{1:1 2:'k'} 29{1:1 2:'v'}}")
      WITH ("4{1:1 11{10:'l' 12{17:1} 12{11{1:1 4:2}}} 11{10:'m' 4:3}} 4{10:'old' 8{1:1 2:'x' 2:'y' 3{5:1} 3{1:2 4{8:'z'} 4{7:0}}}}"),
    "Global events instant 0: a 0 {\"k\":{\"l\":[\"v\",{\"k\":2}],\"m\":3},\"old\":{\"x\":1,\"y\":[\"z\",false]}}", "" },
  { "json-annotations", WITH ("4{10:'a' 9:' {\"x\": [1,]} '} 4{10:'b' 9:'12'} 4{10:'c' 9:'{\"x\"'}"),
    "Global events instant 0: a 0 {\"a\":{\"x\":[1]},\"b\":12,\"c\":\"{\\\"x\\\"\"}", "" },
  { "arguments-merge", EVENT (1, "9:1 23:'a' 4{10:'o' 11{10:'x' 4:1} 11{10:'y' 4:1}} 4{10:'n' 4:1}")
      EVENT (2, "9:2 4{10:'o' 11{10:'y' 4:2} 11{10:'z' 4:2}} 4{10:'n' 11{10:'x' 4:2}}"),
    "Global events async 0: a 1-2 {\"o\":{\"x\":1,\"y\":2,\"z\":2},\"n\":{\"x\":2}}", "" },
  { "locations-and-logs", PACKET ("12{4{1:1 2:'a.c' 3:'f' 4:7} 20{1:1 2:'hi'}}") WITH ("21{1:1 2:1 3:5}") WITH ("5{1:1} 33{2:'b.c'}"),
    "Global events instant 0: a 0 {\"src_file\":\"a.c\",\"src_func\":\"f\",\"src_line\":7,\"message\":\"hi\",\"priority\":\"warning\"} "
    "a 0 {\"src_file\":\"a.c\",\"src_func\":\"f\",\"src_line\":7,\"source_location\":{\"src_file\":\"b.c\"}}", "" },
  { "typed-fields", WITH ("1000{1:1} 26{1:'s' 9:1}") WITH ("1000{1:1}") WITH ("1000{1:1}"),
    "Global events instant 0: a 0 {\"chrome_keyed_service\":{\"name\":\"s\"}} a 0 a 0", "unsupported-event×4",
    "TrackEvent[1000] 3, ChromeKeyedService[9] 1" },
  { "fields-described-late", PACKET ("12{3{1:1 2:'k'} 4{1:1 2:'a.c'}}") WITH ("1000{3:1 2:1 1:3 3[2 3] 4:1 99{1:1 4:5}}")
      PACKET ("13:1") DESCRIPTION WITH ("4{10:'m' 16:'.p.Job' 14{2:8}}"),
    "Global events instant 0: a 0 {\"job\":{\"size\":-2,\"mood\":\"GLAD\",\"ids\":[1,2,3],\"at_location\":{\"src_file\":\"a.c\"},\"k\":5}} "
    "a 0 {\"m\":{\"mood\":8}}", "" },
  { "iid-defined-again-while-fields-wait", PACKET ("12{29{1:1 2:'x'}}") WITH ("4{10:'k' 17:1} 2000:1") PACKET ("12{29{1:1 2:'y'}}")
      WITH ("4{10:'k' 17:1} 2000:1") PACKET ("12{29{1:1 2:'z'}}"),
    "Global events instant 0: a 0 {\"k\":\"x\"} a 0 {\"k\":\"y\"}", "unsupported-event×2" },
  { "bad-text", EVENT (0, "9:3 23:'a\xFF'") EVENT (0, "9:3 23:'a\xFF'") WITH ("4{10:'k' 6{'12345678' %00}}"),
    "Global events instant 0: a� 0 a� 0 a 0 {\"k\":\"12345678�\"}", "bad-text×3" },

  /* Legacy events */
  { "legacy-spans", MAIN LEGACY (1000, a, "2:88 3:5 4:2", "") LEGACY (2000, b, "2:66", "11:0") LEGACY (3000, , "2:69", "11:0")
      LEGACY (4000, c, "2:88", "") LEGACY (1000, d, "2:88 3:1 18:2 19:3", "") LEGACY (1000, e, "2:79", ""),
    "P > T thread 0: a 1000-6000 cpu 2000\nP > T thread 1: b 2000-3000 c 4000-6000?\nProcess 2 > Thread 3 thread 0: d 1000-2000",
    "unfinished×1 unsupported-event×1", "“O” 1" },
  { "legacy-instants", MAIN LEGACY (1, a, "2:82", "") LEGACY (2, b, "2:73 14:2", "") LEGACY (3, c, "2:105 14:1", ""),
    "Global events instant 0: c 3\nP > Process events instant 0: b 2\nP > T instant 0: a 1", "" },
  { "legacy-async", MAIN LEGACY (1, a, "2:98 6:1", "") LEGACY (2, a, "2:98 6:1 7:'other'", "") LEGACY (3, n, "2:110 6:1", "")
      LEGACY (4, a, "2:101 6:1", "") LEGACY (5, a, "2:101 6:1 7:'other'", ""),
    "P > a async 0: a 1-4\nP > a async 0: a 2-5\nP > a instant 0: n 3", "" },
  { "legacy-flows", MAIN LEGACY (1000, a, "2:88 3:1 8:5 13:2", "") LEGACY (1500, f, "2:115 6:1", "") LEGACY (2500, f, "2:102 6:1", "")
      LEGACY (3000, b, "2:88 3:1", "") LEGACY (5000, c, "2:88 3:1 8:5 13:1", ""),
    "P > T thread 0: a 1000-2000 b 3000-4000 c 5000-6000\nflow a>b\nflow a>c", "" },
  { "legacy-counters-and-names", MAIN LEGACY (1, n, "2:67", "4{10:'x' 4:3}") LEGACY (0, thread_name, "2:77", "4{10:'name' 6:'U'}")
      LEGACY (0, process_name, "2:77", "4{10:'name' 6:'Q'}") MARK (1, 1, a),
    "Q > U instant 0: a 1\nQ > n : 1=3", "" },
  { "legacy-with-unknown-fields", MAIN LEGACY (1, n, "2:73", "4{10:'x' 4:3} 2000:1") LEGACY (1, n, "2:67", "4{10:'x' 4:3} 2000:1")
      LEGACY (0, thread_name, "2:77", "4{10:'name' 6:'U'} 2000:1")
      LEGACY (1000, Profile, "2:80 6:1", "4{10:'data' 9:'{\"startTime\":1}'} 2000:1")
      LEGACY (9000, ProfileChunk, "2:80 6:1", "2000:1 4{10:'data' 9:'{\"timeDeltas\":[1,1],\"cpuProfile\":{\"samples\":[1,1],"
              "\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"f\"}}]}}'}"),
    "P > U instant 0: n 1 {\"x\":3}\nP > U sample 0: f 2000-4000\nP > n : 1=3", "unsupported-event×5" },
  { "legacy-samples", MAIN LEGACY (1000, Profile, "2:80 6:1", "4{10:'data' 9:'{\"startTime\":1}'}")
      LEGACY (9000, ProfileChunk, "2:80 6:1", "4{10:'data' 9:'{\"timeDeltas\":[1,1],\"cpuProfile\":{\"samples\":[1,1],"
              "\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"f\"}}]}}'}"),
    "P > T sample 0: f 2000-4000", "" },

  /* The system */
  { "switches", CPU (10, SWITCH (3, 1, 0, swapper) SWITCH (5, 0, 8, b) SWITCH (6, 256, 0, swapper) "2{1:4 20{}} 2{1:4 999{}}")
      CPU (10, "3:1 " SWITCH (1, 0, 7, a)) CPU (2, SWITCH (4, 0, 7, a)) PACKET ("2{2{1:7 3:70}}"),
    "CPUs > CPU 2 async 0: sched/a 4-6? {\"tid\":7,\"pid\":70,\"priority\":120}\n"
    "CPUs > CPU 10 async 0: sched/a 1-3 {\"tid\":7,\"pid\":70,\"priority\":120,\"end_state\":\"sleeping\"} "
    "sched/b 5-6 {\"tid\":8,\"priority\":120,\"end_state\":\"runnable\"}",
    "unfinished×1 unsupported-event×2 lost-data×1", "FtraceEvent[999] 1, sched_waking 1" },
  { "compact-switches", PACKET ("6{2:3 1{1:3 2:0} 1{1:6 2:100}}")
      CPU (0, "4{5:'idle' 5:'a' 1[101 2 3] 2[0 2 0] 3[7 0 7] 4[99 120 99] 6[1 0 5] 7[1 1]}"),
    "CPUs > CPU 0 async 0: sched/a 1-3 {\"tid\":7,\"priority\":99,\"end_state\":\"blocked\"}", "bad-event×1 unsupported-event×2" },
  { "atrace", CPU (1, PRINT (4, 8, "E") PRINT (5, 8, "I|7|i") PRINT (6, 8, "hello")) CPU (0, PRINT (1, 8, "B|7|a|b") PRINT (2, 8, "C|7|n|1.5|cat"))
      PACKET ("2{1{1:7 3:'app' 3:'-v'} 2{1:8 2:'worker' 3:7}}"),
    "app > worker thread 0: a|b 1-4\napp > worker instant 0: i 5\napp > n : 2=1.5", "unsupported-event×1" },
  { "atrace-async", CPU (0, PRINT (1, 7, "S|7|a|1") PRINT (2, 7, "S|7|a|2") PRINT (3, 9, "F|7|a|1") PRINT (4, 7, "F|7|a|2")
      PRINT (1, 7, "G|7|t|b|1") PRINT (2, 7, "N|7|t|c") PRINT (3, 7, "H|7|t|1")),
    "Process 7 > a async 0: a 1-3\nProcess 7 > a async 0: a 2-4\nProcess 7 > t async 0: b 1-3\nProcess 7 > t instant 0: c 2", "" },
  { "atrace-apart", TRACK (1, "4{1:1 2:1 5:'T'} 9:1") SPAN (1, 3, 1, a) CPU (0, PRINT (2, 1, "B|1|b") PRINT (4, 1, "E|1")),
    "Process 1 > T thread 0: a 1-3\nProcess 1 > T thread 0: b 2-4", "overlap×1" },

  /* The file */
  { "other-packets", PACKET ("33{} 3:0") PACKET ("89{1:1}") PACKET ("37{}") PACKET ("37{}") PACKET ("900{}") EVENT (0, "9:9") MARK (0, 0, a),
    "Global events instant 0: a 0", "unsupported-event×4", "profile_packet 2, TracePacket[900] 1, TrackEvent.Type[9] 1" },
  { "metadata", PACKET ("51{6:'156.0'}") PACKET ("5{2{1:'a' 3:1} 2{1:'net-constant-x' 5:'1'} 2{1:'b' 4:-2}}") PACKET ("45{1{1:'Linux'}}") MARK (0, 0, a),
    "Global events instant 0: a 0", "", "{\"product-version\":\"156.0\",\"a\":true,\"b\":-2,\"os-name\":\"Linux\"}" },
  { "padded-varints", "%0A%8E%80%80%00 8:1 %5A%85%80%80%00 9:3 %50%80%00 %50%00", "Global events instant 0:  1", "" },
  { "compressed", BEGIN (1, 0, a) PACKET ("50z{" BEGIN (2, 0, b) PACKET ("133s{" END (2, 0) "}") BEGIN (2, 0, c) "}") END (3, 0) END (4, 0),
    "Global events async 0: a 1-4\nGlobal events async 1: b 2-2 c 2-3", "" },
  { "compressed-and-damaged", PACKET ("50:'nonsense'") PACKET ("133:'nonsense'") PACKET ("50z{" MARK (1, 0, a) "%0A%05}") MARK (2, 0, b),
    "Global events instant 0: a 1 b 2", "lost-data×3" },
  { "bad-checksum", MARK (1, 0, a) PACKET ("50{%78%01%01%02%00%FD%FF%0A%00%00%00%00%00}"),
    "Global events instant 0: a 1", "lost-data×1", "compressed packets are damaged" },
  { "damaged-packets", MAIN MAIN PACKET ("8:1 %5A%7F") PACKET ("8:1 11{9:3 %0F}") "2{} " EVENT (1, "") WITH ("11:1 4{10:'k' 4:1 %32%09}"),
    "P > T instant 0: a 0 {\"k\":1}", "bad-event×5" },
  { "huge-length", MAIN MARK (1, 1, a) MARK (2, 1, b) "%0A%FF%FF%FF%FF%FF%FF%FF%FF%7F " MARK (3, 1, c), "P > T instant 0: a 1 b 2", "truncated×1" },
  { "long-length", MAIN MARK (1, 1, a) MARK (2, 1, b) "%0A%FF%FF%FF%7F " MARK (3, 1, c), "P > T instant 0: a 1 b 2", "truncated×1" },
};
/* clang-format on */

static void
append_path (GString *text, const SlTrace *trace, uint32_t track)
{
  gssize start = (gssize) text->len;

  for (const SlTrack *at = sl_trace_track (trace, track);; at = sl_trace_track (trace, at->parent))
    {
      g_string_insert (text, start, at->name);
      if (at->parent == SL_NONE)
        return;
      g_string_insert (text, start, " > ");
    }
}

static void
append_span (GString *text, const SlTrace *trace, const SlRow *row, uint64_t index)
{
  g_autoptr (GString) args = g_string_new (NULL);
  SlSpan span = sl_row_span (row, index);
  const SlName *name = sl_trace_name (trace, span);

  g_string_append_printf (text, " %s%s%s %" G_GINT64_FORMAT, name->cat, *name->cat ? "/" : "", name->name,
                          trace->origin + span.start);
  if (row->kind != SL_KIND_INSTANT)
    g_string_append_printf (text, "-%" G_GINT64_FORMAT "%s", trace->origin + span.end, span.unfinished ? "?" : "");
  if (sl_row_cpu (row, index) >= 0)
    g_string_append_printf (text, " cpu %" G_GINT64_FORMAT, sl_row_cpu (row, index));
  sl_args_append_json (trace, span.args, args);
  if (args->len > strlen ("{}"))
    g_string_append_printf (text, " %s", args->str);
}

/* Rows, counters and flows, with times in nanoseconds on the file's clock. */
static char *
describe_contents (const SlTrace *trace)
{
  GString *text = g_string_new (NULL);

  for (uint64_t r = 0; r < trace->rows.len; r++, g_string_append_c (text, '\n'))
    {
      const SlRow *row = &trace->rows.items[r];
      append_path (text, trace, row->track);
      g_string_append_printf (text, " %s %u:", sl_kind_name (row->kind), row->depth);
      for (uint64_t i = 0; i < row->n_spans; i++)
        append_span (text, trace, row, i);
    }
  for (uint64_t c = 0; c < trace->counters.len; c++, g_string_append_c (text, '\n'))
    {
      const SlCounter *counter = &trace->counters.items[c];
      append_path (text, trace, counter->track);
      g_string_append_printf (text, " %s:", sl_trace_track (trace, counter->track)->unit);
      for (uint64_t i = 0; i < counter->n_samples; i++)
        g_string_append_printf (text, " %" G_GINT64_FORMAT "=%g", trace->origin + counter->times[i],
                                counter->values[i]);
    }
  for (uint64_t i = 0; i < trace->edges.len; i++)
    g_string_append_printf (text, "flow %s>%s\n",
                            sl_trace_name (trace, sl_trace_span (trace, trace->edges.items[i].from))->name,
                            sl_trace_name (trace, sl_trace_span (trace, trace->edges.items[i].to))->name);
  return g_strchomp (g_string_free (text, FALSE));
}

static SlTrace *
load_wire (const char *text, GError **error)
{
  g_autoptr (GString) file = wire_from_text (text);

  return load_text (file->str, file->len, error);
}

static void
test_case (gconstpointer data)
{
  const Case *expected = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (SlTrace) trace = load_wire (expected->trace, &error);

  g_assert_no_error (error);

  g_autofree char *all = describe_all (trace), *contents = describe_contents (trace), *notes = describe_notes (trace);
  g_assert_cmpstr (contents, ==, expected->contents);
  g_assert_cmpstr (notes, ==, expected->notes);
  if (expected->also && !strstr (all, expected->also))
    g_assert_cmpstr (all, ==, expected->also);
}

/* Each trace has two spans `a` that start at 0, and a flow from one of them. */
static void
test_flows_from_twins (void)
{
  /* clang-format off */
  static const struct
  {
    const char *trace, *source;
  } TWINS[] = {
    { BEGIN (0, 1, a) EVENT (0, "9:1 11:1 23:'a' 47#7") EVENT (2, "9:2 11:1 4{10:'n' 4:2}") END (5, 1), "2 {\"n\":2}" },
    { EVENT (0, "9:1 11:1 23:'a' 47#7") SPAN (0, 2, 1, a) END (5, 1), "5 {}" },
    { BEGIN (0, 1, a) BEGIN (0, 1, a) EVENT (2, "9:2 11:1 47#7") END (5, 1), "2 {}" },
    { BEGIN (0, 1, a) EVENT (0, "9:1 11:1 23:'a' 47#7 4{10:'n' 4:2}") END (5, 1) END (5, 1), "5 {\"n\":2}" },
    { SPAN (0, 5, 1, a) EVENT (0, "9:3 11:1 23:'a' 47#7"), "0 {}" },
    { SPAN (0, 5, 1, a) EVENT (0, "9:1 11:2 23:'a' 47#7") END (2, 2), "2 {}" },
    { SPAN (0, 5, 1, a) EVENT (0, "9:1 11:2 23:'a' 47#7"), "9000 {}" },
    { LEGACY (0, a, "2:88 3:5", "") LEGACY (0, a, "2:88 3:2", "47#7"), "2000 {}" },
    { LEGACY (0, a, "2:98 6:1", "") LEGACY (0, a, "2:98 6:2", "47#7 4{10:'n' 4:2}") LEGACY (5, a, "2:101 6:1", "")
        LEGACY (2, a, "2:101 6:2", ""), "2 {\"n\":2}" },
  };
  /* clang-format on */

  for (size_t i = 0; i < G_N_ELEMENTS (TWINS); i++)
    {
      g_autofree char *text = g_strconcat (TWINS[i].trace, EVENT (9000, "9:3 23:'b' 48#7"), NULL);
      g_autoptr (SlTrace) trace = load_wire (text, NULL);
      g_autoptr (GString) args = g_string_new (NULL);

      g_assert_cmpuint (trace->edges.len, ==, 1);

      SlSpan span = sl_trace_span (trace, trace->edges.items[0].from);
      sl_args_append_json (trace, span.args, args);

      g_autofree char *source = g_strdup_printf ("%" G_GINT64_FORMAT " %s", span.end, args->str);
      g_assert_cmpstr (source, ==, TWINS[i].source);
    }
}

static char *
repeat (const char *before, const char *opening, const char *middle, const char *closing, const char *after, uint32_t n)
{
  GString *text = g_string_new (before);

  for (uint32_t i = 0; i < n; i++)
    g_string_append (text, opening);
  g_string_append (text, middle);
  for (uint32_t i = 0; i < n; i++)
    g_string_append (text, closing);
  return g_string_free (g_string_append (text, after), FALSE);
}

static void
test_cut_at_every_byte (void)
{
  g_autofree char *text = repeat ("", MARK (1, 0, a), "", "", "", 8);
  g_autoptr (GString) file = wire_from_text (text);
  gsize packet_bytes = file->len / 8;

  for (gsize length = 1; length <= file->len; length++)
    {
      g_autoptr (SlTrace) trace = load_text (file->str, length, NULL);
      g_assert_cmpint (trace != NULL, ==, length >= packet_bytes);
      if (!trace)
        continue;

      g_autofree char *notes = describe_notes (trace);
      g_assert_cmpuint (trace->rows.items[0].n_spans, ==, length / packet_bytes);
      g_assert_cmpstr (notes, ==, length % packet_bytes ? "truncated×1" : "");
    }
}

static void
assert_sound_or_refused (const char *bytes, gsize length)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlTrace) trace = load_text (bytes, length, &error);
  g_autofree char *text = trace ? describe_all (trace) : g_strdup (error->message);

  g_assert_true (g_utf8_validate (text, -1, NULL));
}

/* describe_all() checks the model's invariants. */
static void
test_damage_at_every_byte (void)
{
  sl_parallel_set_workers (1);
  for (size_t i = 0; i < G_N_ELEMENTS (CASES); i++)
    {
      g_autoptr (GString) file = wire_from_text (CASES[i].trace);
      for (gsize at = 0; at < file->len; at++)
        {
          char flip = (char) (1 << (at + i) % 8);
          file->str[at] ^= flip;
          assert_sound_or_refused (file->str, file->len);
          file->str[at] ^= flip;
        }
    }
  sl_parallel_set_workers (0);
}

static void
assert_limit (char *within, char *past)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlTrace) loaded = load_wire (within, &error);

  g_assert_no_error (error);
  g_assert_nonnull (loaded);
  g_assert_null (load_wire (past, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
  g_free (within);
  g_free (past);
}

static char *
nested_tracks (uint32_t depth)
{
  GString *text = g_string_new (MARK (0, 1, a));

  for (uint32_t uuid = 1; uuid < depth; uuid++)
    g_string_append_printf (text, "1{60{1:%u 5:%u}}", uuid, uuid + 1);
  return g_string_free (text, FALSE);
}

static void
test_depths (void)
{
  const char *event = "1{8:0 11{9:3 4{10:'k' ";

  assert_limit (repeat (event, "12{", "4:1", "}", "}}}", SL_MAX_JSON_DEPTH),
                repeat (event, "12{", "4:1", "}", "}}}", SL_MAX_JSON_DEPTH + 1));
  assert_limit (repeat ("", "1{50z{", MARK (0, 0, a), "}}", "", SL_MAX_CONTAINER_DEPTH),
                repeat ("", "1{50z{", MARK (0, 0, a), "}}", "", SL_MAX_CONTAINER_DEPTH + 1));
  assert_limit (nested_tracks (SL_MAX_TRACK_DEPTH), nested_tracks (SL_MAX_TRACK_DEPTH + 1));
}

/* Each inner packet unpacks to a little over a mebibyte. */
static char *
bomb (uint32_t mebibytes)
{
  g_autofree char *text = repeat ("1{133s{1{33:'", "0123456789abcdef", "", "", "'}}}", 1 << 16);
  g_autoptr (GString) packet = wire_from_text (text), escaped = g_string_new (NULL);

  for (gsize i = 0; i < packet->len; i++)
    g_string_append_printf (escaped, "%%%02X", (uint8_t) packet->str[i]);
  return repeat (MARK (0, 0, a) "1{50z{", escaped->str, "", "", "}}", mebibytes);
}

static void
test_bomb (void)
{
  assert_limit (bomb (2), bomb (SL_MAX_EVENT_MIB));
}

static void
test_recognition (void)
{
  static const char *const OTHERS[] = { "\n",
                                        "\n\n\n\n",
                                        "\n[{\"ph\":\"i\",\"ts\":0}]",
                                        "\n{\"traceEvents\":[]}",
                                        "\n  P0P0P0P0 text",
                                        "\nÉté\n",
                                        "\n\x04\x08\x01\x10\x02\n\x04\x08\x03\x10\x04" };
  g_autofree char *prose = repeat ("\n ", "P0", "", "", "", 16),
                  *text = repeat ("1{33:'", "words ", "", "", "'}" MARK (0, 0, a), 50000);
  g_autoptr (SlTrace) trace = load_wire (text, NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (OTHERS); i++)
    g_assert_false (sl_is_perfetto (sl_text (OTHERS[i])));
  g_assert_false (sl_is_perfetto (sl_text (prose)));
  g_assert_nonnull (trace);
  g_assert_cmpuint (trace->rows.len, ==, 1);
}

/* Many batches, in which three sequences take turns and reset now and then. */
static void
test_any_number_of_threads (void)
{
  const uint32_t n_spans = 30000;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *alone = NULL;

  for (uint32_t i = 0; i < n_spans; i++)
    {
      uint32_t id = i % 3 + 1;
      if (i % 3000 < 3)
        g_string_append_printf (text, "1{10:%u 13:1 59{11{11:%u}} 12{2{1:1 2:'n%u'}} 60{1:%u 4{1:1 2:%u}}}", id, id, i,
                                id, id);
      g_string_append_printf (text,
                              "1{10:%u 8:%u 11{9:1 10:1 47#%u 4{10:'k' 4:%u} 1000{1:%u}}} 1{10:%u 8:%u 11{9:2}} %s", id,
                              2 * i, i / 2, i % 700, i % 2, id, 2 * i + 1, i == n_spans / 2 ? DESCRIPTION : "");
    }
  for (uint32_t workers = 1; workers <= 4; workers++)
    {
      sl_parallel_set_workers (workers);

      g_autoptr (SlTrace) trace = load_wire (text->str, NULL);
      g_autofree char *all = describe_all (trace);
      g_assert_cmpuint (trace->edges.len, ==, n_spans / 2);
      g_assert_cmpuint (trace->notes.len, ==, 0);
      alone = alone ? alone : g_strdup (all);
      g_assert_true (strcmp (all, alone) == 0);
    }
  sl_parallel_set_workers (0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (CASES); i++)
    {
      g_autofree char *path = g_strconcat ("/perfetto/", CASES[i].name, NULL);
      g_test_add_data_func (path, &CASES[i], test_case);
    }
  g_test_add_func ("/perfetto/flows-from-twins", test_flows_from_twins);
  g_test_add_func ("/perfetto/cut-at-every-byte", test_cut_at_every_byte);
  g_test_add_func ("/perfetto/damage-at-every-byte", test_damage_at_every_byte);
  g_test_add_func ("/perfetto/depths", test_depths);
  g_test_add_func ("/perfetto/bomb", test_bomb);
  g_test_add_func ("/perfetto/recognition", test_recognition);
  g_test_add_func ("/perfetto/any-number-of-threads", test_any_number_of_threads);
  return g_test_run ();
}
