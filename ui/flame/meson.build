ui_files += ['flame/flame.css', 'flame/flame-pane.ui', 'flame/flame-view.ui']
