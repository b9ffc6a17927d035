subdir('panes')
subdir('timeline')
subdir('flame')
