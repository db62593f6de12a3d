# Stopped when its rows were staged.
steps:
  - {name: staged, source: {file: drop/*.csv, once: true, if_missing: skip}, target: staged}
