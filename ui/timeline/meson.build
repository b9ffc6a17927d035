ui_files += ['timeline/timeline.ui', 'timeline/timeline.css']
