# Stopped when its rows were judged, in its second run.
steps:
  - name: judged
    source: {file: judged.csv}
    lookups: {kind: {table: kind, match: {code: code}}}
    columns: {kind_id: kind.id}
    target: judged
    strategy: incremental_update
    delete_missing: true
    errors: {recycle: true}
