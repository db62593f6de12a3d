params: {day: {type: date}}
steps:
  - {name: dated, source: {file: dated.csv}, columns: {booked: ":day"}, target: dated}
