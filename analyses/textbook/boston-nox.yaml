title: Air pollution in Boston's suburbs
description: After Eduardo García-Portugués's lab notes for statistics at Universidad Carlos III de Madrid.
data:
  path: data/Boston.xlsx
  url: https://raw.githubusercontent.com/anhnguyendepocen/SSS2-UC3M/0661c38746c8fe3e9966c1170b4c8f9b34ef2cf1/datasets/Boston.xlsx
  sha256: 51e326d0d5f428a0c1480f69b165aef2463f001221e9c2d118dd0ff591f351c0
observations: suburbs
model: nox ~ chas + zn + indus + lstat + dis + rad
questions:
  - id: 1
    ask: Give 90%, 95% and 99% intervals for the coefficients. For which predictor does the level decide whether 0 is inside?
    confidence: [0.90, 0.95, 0.99]
    coefficients: true
    answer: >
      For chas. Its 90% interval is {{ coefficients.chas.ci.90 | round(4) }}, and its 95% interval is
      {{ coefficients.chas.ci.95 | round(4) }}.
    expect:
      coefficients.chas.ci.90.low: 0.000278
      coefficients.chas.ci.95.low: -0.003174
      coefficients.dis.ci.99.high: -0.018237
