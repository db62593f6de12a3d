steps:
  - name: days
    source: {days_from: 2024-02-26, days_per_run: 5}
    target: calendar
