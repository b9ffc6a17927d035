subdir('base')
subdir('model')
subdir('import')
subdir('formats')
subdir('query')
subdir('producers')
subdir('paint')
subdir('timeline')
subdir('flame')
subdir('export')
subdir('cli')
subdir('app')

# In position-independent code, gcc inlines no function that is also exported.
core = static_library('spanlane-core', core_sources, dependencies: core_deps, include_directories: includes,
  c_pch: 'base/pch/core.h', pic: false)
core_dep = declare_dependency(link_whole: core, dependencies: core_deps, include_directories: includes)

spanlane_cli = executable('spanlane-cli', cli_sources, dependencies: core_dep, install: true)

# Everything of the application but main(), so that benchmarks can drive the real widgets.
app = static_library('spanlane-app', app_sources, dependencies: [core_deps, gtk_deps], include_directories: includes,
  c_pch: 'app/pch/app.h')
app_dep = declare_dependency(link_whole: app, dependencies: [core_dep, gtk_deps])

spanlane = executable('spanlane', 'app/main.c', dependencies: app_dep, install: true)
