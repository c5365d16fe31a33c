title: Wine prices and the weather
description: After Eduardo García-Portugués's lab notes for statistics at Universidad Carlos III de Madrid.
data:
  path: data/wine.csv
  url: https://raw.githubusercontent.com/anhnguyendepocen/SSS2-UC3M/0661c38746c8fe3e9966c1170b4c8f9b34ef2cf1/datasets/wine.csv
  sha256: 5b39d17c15ad8c7893ba4b5c066dce1d90b7e5d497bb9c5e75a0905c6ab1b6a7
observations: vintages
model: Price ~ WinterRain + HarvestRain + AGST
questions:
  - id: 1
    ask: Give 90%, 95% and 99% intervals for the coefficients. Which slope's 99% interval contains 0?
    confidence: [0.90, 0.95, 0.99]
    coefficients: true
    answer: Winter rain's, which is {{ coefficients.WinterRain.ci.99 | signif(3) }}.
    expect:
      coefficients.AGST.estimate: 0.7123
      coefficients.AGST.ci.95.low: 0.4873
      coefficients.HarvestRain.ci.90.high: -0.001971
      coefficients.WinterRain.ci.99.low: -0.000337
