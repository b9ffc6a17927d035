unit_tests += {'cgroup': files('test-cgroup.c')}
