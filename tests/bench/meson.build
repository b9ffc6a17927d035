make_trace = executable('make-trace', 'make-trace.c')

benchmark('commands', python, args: [files('commands.py'), spanlane_cli, make_trace], timeout: 0, verbose: true)
