- id: statspec-check
  name: statspec check
  description: Find the mistakes in statspec specs, without resampling or drawing.
  entry: statspec check
  language: python
  files: ^analyses/.*\.ya?ml$
  require_serial: true # statspec spreads the specs over the cores itself
