title: Prices of Bordeaux vintages
description: After Eduardo García-Portugués's lab notes for statistics at Universidad Carlos III de Madrid.
data:
  path: data/wine.csv
  url: https://raw.githubusercontent.com/anhnguyendepocen/SSS2-UC3M/0661c38746c8fe3e9966c1170b4c8f9b34ef2cf1/datasets/wine.csv
  sha256: 5b39d17c15ad8c7893ba4b5c066dce1d90b7e5d497bb9c5e75a0905c6ab1b6a7
observations: vintages
variables:
  Price: {label: log price}
  Age: {label: age, unit: years}
  WinterRain: {label: winter rain, unit: millimetres}
model: Price ~ Age + WinterRain
questions:
  - id: 1
    ask: Regress the log price on age and winter rain. Does the model explain anything?
    fit: true
    answer: A little. It accounts for {{ fit.r_squared | percent(1) }} of the variation, with p = {{ fit.f.p_value | p }}.
    expect: {fit.sigma: 0.5769, fit.r_squared: 0.2371, fit.adj_r_squared: 0.1736, fit.f.statistic: 3.73}
  - id: 2
    ask: Give 90%, 95% and 99% intervals for the coefficients. At which levels does the one for age leave out 0?
    confidence: [0.90, 0.95, 0.99]
    coefficients: true
    answer: At 90% and 95%. The 99% interval, {{ coefficients.Age.ci.99 | round(4) }}, contains it.
    expect:
      coefficients.Age.estimate: 0.0360559
      coefficients.Age.std_error: 0.0137377
      coefficients.Age.ci.95.low: 0.007703
      coefficients.Age.ci.99.low: -0.002368
      coefficients.WinterRain.ci.90.high: 0.002283
  - id: 3
    ask: Does winter rain add to age? Are older vintages dearer?
    tests:
      - term: WinterRain
      - {term: Age, alternative: greater}
    answer: >
      There is not enough evidence for winter rain (p = {{ tests[0].p_value | p }}). There is evidence that older
      vintages are dearer, at the same winter rain (p = {{ tests[1].p_value | p }}).
    expect:
      tests[0].p_value: 0.382
      tests[1].p_value: 0.0074
