title: House values in Boston's suburbs
description: After Eduardo García-Portugués's lab notes for statistics at Universidad Carlos III de Madrid.
data:
  path: data/Boston.xlsx
  url: https://raw.githubusercontent.com/anhnguyendepocen/SSS2-UC3M/0661c38746c8fe3e9966c1170b4c8f9b34ef2cf1/datasets/Boston.xlsx
  sha256: 51e326d0d5f428a0c1480f69b165aef2463f001221e9c2d118dd0ff591f351c0
observations: suburbs
model: medv ~ . - lstat - chas - zn - crim
questions:
  - id: 1
    ask: Give 90%, 95% and 99% intervals for the coefficients. Which one contains 0 at every level?
    confidence: [0.90, 0.95, 0.99]
    coefficients: true
    answer: That of indus. Even its 90% interval is {{ coefficients.indus.ci.90 | round(3) }}.
    expect:
      coefficients.rm.estimate: 6.584
      coefficients.rm.ci.95.low: 5.810
      coefficients.indus.ci.90.high: 0.1034
      coefficients.nox.ci.99.high: -8.173
