steps:
  - name: prices
    source: {document: upload}
    target: prices
    strategy: incremental_update
    errors:
      review: {candidate_groups: stewards}
