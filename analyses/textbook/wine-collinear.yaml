title: Growing-season temperature, year and population
description: After Eduardo García-Portugués's lab notes for statistics at Universidad Carlos III de Madrid.
data:
  path: data/wine.csv
  url: https://raw.githubusercontent.com/anhnguyendepocen/SSS2-UC3M/0661c38746c8fe3e9966c1170b4c8f9b34ef2cf1/datasets/wine.csv
  sha256: 5b39d17c15ad8c7893ba4b5c066dce1d90b7e5d497bb9c5e75a0905c6ab1b6a7
observations: vintages
model: AGST ~ Year + FrancePop
questions:
  - id: 1
    ask: Give 90%, 95% and 99% intervals for the coefficients. Why are they so wide?
    confidence: [0.90, 0.95, 0.99]
    coefficients: true
    collinearity: true
    answer: >
      The population of France is nearly a linear function of the year, so the data cannot tell the two apart. Each
      has a variance inflation factor of {{ collinearity.Year.vif | round(0) }}.
    expect:
      coefficients.Year.ci.95.low: -0.2377
      coefficients.Year.ci.95.high: 0.2798
      collinearity.Year.vif: 65.01
