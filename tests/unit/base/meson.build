unit_tests += {'cgroup': files('test-cgroup.c'), 'json-writer': files('test-json-writer.c')}
unit_tests += {'memory': files('test-memory.c')}
