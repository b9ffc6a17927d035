subdir('views')
