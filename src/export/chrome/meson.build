core_sources += files('chrome.c', 'spans.c', 'writer.c')
