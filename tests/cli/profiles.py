"""One small recording, written in each format of sampled profiles."""
import json

# From the outermost frame; each frame is a function and its line in work.c.
STACKS = [([("main", 9), ("spin", 3)], 3), ([("main", 9), ("spin", 4)], 1), ([("main", 10), ("walk", 6), ("walk", 6), ("spin", 3)], 2)]
SELF = {"spin": 6, "main": 0, "walk": 0}
TOTAL = {"spin": 6, "main": 6, "walk": 2}
SOURCE = "".join(f"/* line {number} */\n" for number in range(1, 12))
SAMPLES = [stack for stack, count in STACKS for _ in range(count)]


def folded():
    return "".join(f"{';'.join(name for name, _ in stack)} {count}\n" for stack, count in STACKS)


def perf(source="work.c", times=range(6)):
    """A sample each millisecond, from second 100."""
    return "".join(f"app 7/7 [001] {100 + time / 1000:.6f}: 1000000 cpu-clock:\n"
                   + "".join(f"\t    40{line:02x} {name}+0x{line:x} (/bin/app)\n  {source}:{line}\n" for name, line in reversed(stack)) + "\n"
                   for time, stack in zip(times, SAMPLES))


def varint(value):
    value %= 2**64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def message(*fields):
    return b"".join(varint(number << 3 | 2) + varint(len(value)) + value if isinstance(value, bytes) else varint(number << 3) + varint(value)
                    for number, value in fields)


def pprof(stacks=STACKS):
    """Each sample also has 512 bytes, and the label job=a."""
    strings = ["", "objects", "count", "space", "bytes", "work.c", "job", "a", *SELF]
    places = sorted({frame for stack, _ in stacks for frame in stack})
    return message(
        (1, message((1, 1), (2, 2))), (1, message((1, 3), (2, 4))),
        *((2, message(*((1, places.index(frame) + 1) for frame in reversed(stack)), (2, count), (2, count * 512), (3, message((1, 6), (2, 7)))))
          for stack, count in stacks),
        *((4, message((1, i + 1), (4, message((1, strings.index(name)), (2, line))))) for i, (name, line) in enumerate(places)),
        *((5, message((1, strings.index(name)), (2, strings.index(name)), (4, 5))) for name in SELF),
        *((6, text.encode()) for text in strings), (14, 1))


def speedscope():
    names = list(SELF)
    return json.dumps({"$schema": "https://www.speedscope.app/file-format-schema.json", "shared": {"frames": [{"name": name} for name in names]},
                       "profiles": [{"type": "sampled", "name": "app", "unit": "none", "startValue": 0, "endValue": 6,
                                     "samples": [[names.index(name) for name, _ in stack] for stack, _ in STACKS],
                                     "weights": [count for _, count in STACKS]}]}, indent=1)


def firefox():
    names = list(SELF)
    paths = sorted({tuple(name for name, _ in stack[:depth + 1]) for stack in SAMPLES for depth in range(len(stack))})
    thread = {"name": "app", "pid": "7", "tid": 7, "stringArray": names,
              "funcTable": {"length": 3, "name": [0, 1, 2], "resource": [-1] * 3}, "frameTable": {"length": 3, "func": [0, 1, 2]},
              "stackTable": {"length": len(paths), "frame": [names.index(path[-1]) for path in paths],
                             "prefix": [paths.index(path[:-1]) if path[1:] else None for path in paths]},
              "samples": {"length": 6, "time": list(range(6)), "stack": [paths.index(tuple(name for name, _ in stack)) for stack in SAMPLES]}}
    return json.dumps({"meta": {"interval": 1, "startTime": 0, "preprocessedProfileVersion": 49, "version": 24}, "libs": [], "threads": [thread]}, indent=1)


TEXTS = {"folded": folded, "perf": perf, "speedscope": speedscope, "firefox": firefox}
