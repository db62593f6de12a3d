steps:
  - name: tools
    source: {file: data/tools.cards, card_separator: "="}
    target: tool
    strategy: incremental_update
