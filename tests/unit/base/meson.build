unit_tests += {'cgroup': files('test-cgroup.c'), 'json-writer': files('test-json-writer.c')}
