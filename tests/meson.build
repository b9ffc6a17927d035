test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_DEBUG': 'fatal-warnings',
  'SPANLANE_CHECK': '1',
  'LC_ALL': 'C.UTF-8',
  'SPANLANE': spanlane.full_path(),
  'SPANLANE_CLI': spanlane_cli.full_path(),
  'SPANLANE_TEST_DATA': meson.current_source_dir() / 'data',
  'PYTHONDONTWRITEBYTECODE': '1',
})
# `meson test --setup spill` puts the blocks of base/memory.h in the temporary file, where g_free() crashes on it.
add_test_setup('spill', env: {'SPANLANE_SPILL': '1'}, timeout_multiplier: 2)
python = find_program('python3')

test_support = static_library('test-support', 'unit/support.c', dependencies: core_deps, include_directories: includes)
test_dep = declare_dependency(link_with: test_support, dependencies: core_dep, include_directories: 'unit')

# Each folder under unit/ adds {'name': files(...)} entries.
unit_tests = {}
subdir('unit/base')
subdir('unit/load')
subdir('unit/analysis')
subdir('unit/timeline')
subdir('unit/flame')
subdir('unit/report')

# ThreadSanitizer leaves these out: they test code that starts no threads, and other tests cover the loading they do.
serial_tests = ['chrome', 'file-cache', 'flame-export', 'format', 'json-writer', 'symbols']
foreach name, sources : unit_tests
  test(name, executable('test-' + name, sources, dependencies: test_dep),
    env: test_env, protocol: 'tap', suite: name in serial_tests ? 'unit' : ['unit', 'threads'], timeout: 300)
endforeach

subdir('cli')
subdir('gui')
subdir('browser')
subdir('ruby')
subdir('desktop')
subdir('fuzz')
subdir('bench')
