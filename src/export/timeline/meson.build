core_sources += files('picture.c')
