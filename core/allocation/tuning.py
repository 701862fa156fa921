"""Allocation's tuning. `scripts/bench` shows what a change does to quality and speed."""

# Temperatures of the softmin, in median leads of a place's cheapest center over its second
SEARCH_TEMPERATURE = 0.1  # smooth, so that few Newton steps do
FINE_TEMPERATURE = 0.03
FINAL_TEMPERATURE = 0.01  # leaves only the places on a border undecided
ANNEALING = (25, 5, 1)  # far from the answer, a hotter softmin shows Newton's method more of it
FAR_OFF = 0.5  # that is, with a center overfull by this share of the mean load
NEGLIGIBLE = 12  # in temperatures: a center that is dearer by more gets no share worth counting
LEAST_SHARE = 1e-3  # of a place's demand; a smaller one does not pull on a center

# Newton's method
NEWTON_STEPS = 80  # it needs about ten where the demand fits
LOAD_TOLERANCE = 0.05  # in mean loads for each unit of temperature: less than the softmin blurs
FIRST_DAMPING = 3e-3  # Levenberg and Marquardt's: eased after a good step, raised after a bad one
EASE, RAISE = 4, 8
LEAST_DAMPING, MOST_DAMPING = 1e-12, 1e6  # the range in which the step is neither singular nor nil

# Relocation
CELLS = ((300, 20), (3000, 100))  # of the coarse and the fine coreset: a base, and for each center
RELAX_STEPS = 40  # of pricing and moving; a layout usually settles in ten
RELAX_SAVING = 1e-3  # for each unit of temperature: a smaller share is lost in the softmin's blur
CATCH_UP_STEPS = 8  # a trial that would need more steps like its last to beat the best is dropped
TRIALS = 20  # relocations of one center; later ones rarely win
DISTINCT = 1e-4  # layouts whose totals differ by a smaller share are the same one
PRICED_SHARE = 0.3  # of the relocations aim at full centers, the others at long trips
LEAST_LOSS = 1e-3  # of all centers' together: keeps an idle center from taking all the odds
FEW_ROWS = 500  # up to here single rows matter, so there are
FEW_ROWS_TRIALS = 3  # this many times the trials,
FEW_ROWS_LAYOUTS = 4  # and this many layouts are made whole and compared
CROWDING_ROUNDS = 6  # of making overloaded demand heavier, to start with centers where it is
CROWDING_SLACK = 1.2  # a smaller overload is left to the prices
CROWDING_MOST = 3  # the overload that counts in one round; more would overshoot
CROWDING_EXPONENT = 1.5  # centers gather more slowly than weight does

# Rounding
DECIDED = 0.99  # a row with this share at one center follows the prices
UNDECIDED = 80  # further rows left to the program, so that it can trade
SPARSE_BORDER = 16  # every border gets this many undecided rows, however few lie near it
FIRST_OPTIONS = 4  # centers that an undecided row may go to; four areas rarely meet
MOST_PAIRS = 40_000  # an integer program with more is not worth waiting for
NODES = 200  # of branch and bound: nearly all of the gain comes at the root
PROOF_NODES = 20_000  # for a program whose failure means a refusal, or that checks an answer
GAP = 1e-3  # of the undecided rows' cost, which is a small part of the total
MARGIN = 2e-6  # in mean weights: twice the overload that HiGHS's tolerance lets through
