"""The largest input that statspec accepts. Each limit is far above real use."""

SPEC_BYTES = 1_000_000
SPEC_DEPTH = 20
SPEC_VALUES = 100_000  # with aliases expanded

FORMULA_CHARACTERS = 50_000
FORMULA_DEPTH = 100
FORMULA_TERMS = 2_000  # after expansion
LIST_ITEMS = 5_000_000  # in all the ranges and lists of one formula or expression
POLY_DEGREE = 30
SPLINE_DF = 100
WEIGHTED_ITEMS = 10_000  # that sample() picks from by their own chances

DATA_BYTES = 8 * 2**30  # of a text file, after unpacking
PACKED_DATA_BYTES = 2 * 2**30  # of a workbook or R file, after unpacking; these are read whole
DATA_COLUMNS = 20_000
DATA_LINE_BYTES = 16 * 2**20
SHEET_CELLS = 30_000_000  # rows × columns up to the last filled cell, at 32 bytes each
UNPACKED_BYTES = 256 * 2**20  # any file may unpack to this; past it, to the ratio below
UNPACKING_RATIO = 200
MADE_ROWS = 1_000_000
MADE_CELLS = 20_000_000

DATASETS = 100
LEVELS = 2_000
GRID_CELLS = 100_000  # combinations of levels that a mean chance is averaged over
OUTCOMES = 30  # of a multinomial or ordinal response
COEFFICIENTS = 2_500
OBSERVATIONS = 10_000_000_000  # that frequencies add up to
DESIGN_CELLS = 1_000_000_000  # rows × coefficients
SEPARATED_WORK = 100_000_000_000  # rows × coefficients², of a logistic model that needs Firth's fit
RANDOM_PARAMETERS = 36  # variances and correlations of random terms
CROSSED_EFFECTS = 3_000  # groups × effects, in the groupings that cross the one with the most groups

SUBSET_TERMS = 25  # that `best` chooses among, in least squares
REFITTED_SUBSET_TERMS = 20  # in other models
FOLDS = 1_000
THRESHOLDS = 100
MEANS = 50  # levels that are compared in pairs

REPS = 10_000_000
REPEATED_CELLS = 20_000_000  # observations × coefficients, where a count table is drawn from one by one
REPLICATE_CELLS = 200_000_000  # reps × coefficients kept
SIMULATED_REPS = 100_000
SIMULATED_CELLS = 1_000_000_000  # reps × rows × coefficients
ATTACHED_BYTES = 100 * 2**20  # of a data file that is copied beside a question sheet
QUESTIONS = 1_000
VALUES = 200  # of one question
VALUE_ITEMS = 1_000  # in the list that a value or a placeholder works out
REPORTS = 5_000  # from one for_each

PLOT_COLORS = 12
PLOT_FACETS = 30
PLOT_LEVELS = 200  # along an axis
PLOT_BINS = 200
PAIRS_COLUMNS = 10

MATH_CHARACTERS = 3_000  # of LaTeX between one pair of dollar signs
MATH_EFFORT = 30_000  # symbols, each counted twice for every group around it
SPEC_MATH_CHARACTERS = 50_000  # in all of one spec
SPEC_MATH_EFFORT = 150_000

DOWNLOAD_BYTES = 2 * 2**30
DOWNLOAD_SECONDS = 300  # for one file, from the first request to the last byte
