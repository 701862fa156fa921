"""Allocation's tuning. `scripts/bench` shows what a change does to quality and speed."""

# Tolerances
ROUNDING = 2e-11  # of a capacity: what summing a million loads can be off by
TIED = 1e-9  # costs that differ by a smaller share are as good as each other

# The transportation problem
PENALTY = 100  # for a row that is not served, in longest trips: more than any chain of detours
LOAD_CLAIM = 0.05  # a row without weight then still pays five longest trips, so it is made room for
NO_LIMIT = 2  # in total loads: stands for an infinite capacity, and never fills
TABLE = 2_000_000  # entries that are priced in some milliseconds; past this, rows keep a shortlist
SHORTLIST = 8  # centers on it at least: a center and the ring of its neighbours
JITTER = 1e-3  # of a priced cost: parts the centers that tie, though their prices are inexact

# Temperatures of the softmin, in median leads of a place's cheapest center over its second
SEARCH_TEMPERATURE = 0.1  # smooth, so that few Newton steps do
FINE_TEMPERATURE = 0.03
FINAL_TEMPERATURE = 0.01  # leaves only the rows on a border undecided
ANNEALING = (25, 5, 1)  # with no prices to start from, a hotter softmin shows more of the way
LEAD_SAMPLE = 2000  # rows that tell the median
NEGLIGIBLE = 12  # in temperatures: a center that is dearer by more gets no share worth counting
LEAST_SHARE = 1e-2  # of a place's demand; a smaller one does not pull on a center

# Newton's method
NEWTON_STEPS = 80  # it needs about ten where the demand fits
LOAD_TOLERANCE = 0.2  # in mean loads for each unit of temperature: less than the softmin blurs
FINAL_SLACK = 0.2  # in rows: rounding them is off by more
FIRST_RADIUS = 30.0  # in temperatures: a little beyond what the softmin sees
GOOD_STEP, POOR_STEP = 0.4, 0.1  # shares of the gain that the slope promised,
WIDEN, NARROW = 3, 3  # after which the radius changes by these factors
LEAST_RADIUS, MOST_RADIUS = 1e-3, 1e9  # the range in which the step is neither nil nor singular
LEAST_MISFIT = 0.1  # in tolerances: damps even a center that fits

# The start
ROUGH_STEPS = 10  # Lloyd's steps that show how far a placement without capacity is from fitting
HOPELESS = 0.1  # with this share of the load too many, the best such placement is not worth finding
CLEAR_COST = (
    0.02  # A capacity that adds this share to the travel binds, since searches err by less.
)
CROWDING_ROUNDS = 6  # of making overloaded demand heavier, to start with centers where it is
CROWDING_SLACK = 1.2  # a smaller overload is left to the prices
CROWDING_MOST = 3  # the overload that counts in one round; more would overshoot
CROWDING_EXPONENT = 1.5  # centers gather more slowly than weight does
CROWDING_SWEEPS = 2  # of the continuous local search in each round; the weights change anyway

# Relocation
CELLS = ((300, 20), (3000, 100))  # of the coarse and the fine coreset: a base, and for each center
SEARCH_SITES = 1000  # each step prices them all; the fine level then looks at their neighbours
FINE_TABLE = 20_000_000  # entries for those: 160 MB
RELAX_STEPS = 60  # of pricing and moving; a layout usually settles in ten
RELAX_SAVING = 1e-3  # for each unit of temperature: a smaller share is lost in the softmin's blur
CATCH_UP_STEPS = 8  # a trial that would need more steps like its last to be accepted is dropped
TRIALS_PER_CENTER = 15  # later ones rarely win
UNEVEN_TRIALS = 10  # For seeds to agree on uneven sites, it takes this many times the trials,
UNEVEN_HEAT = 0.15  # this in place of HEAT,
FINE_LAYOUTS = 8  # and this many of the best layouts judged again on the fine coreset.
SEARCH_WORK = 16_000_000  # entries of the table, summed over the trials: a few seconds
OVERHEAD = 30_000  # entries that take as long as a trial's calls themselves
HEAT = 0.03  # of a center's travel: the loss that is readily accepted at first
NEAR_SHARE = 0.4  # of the trials move a center within its own area, the others anywhere
DOUBLE_SHARE = 0.15  # move two, since closing one often pays only if another moves too
WANDER = 3  # moves in a row at most, where there are few sites and the single ones were all seen
CENTERS_PER_MOVE = 25  # with many centers, several moves are made at once for as long as they gain
SPOTS = 24  # places near which a center's next position is priced; with more centers, one each
STRAY = 2  # how far beyond the nearest site luck reaches, as a power of an exponential draw
LOSS_RANK = 0.7  # in roots of the count: prices tell only roughly which is missed least
GAIN_RANK = 1.5  # they tell better where another is wanted
DISTINCT = 1e-4  # layouts whose values differ by a smaller share are the same one
GROUP = 14  # centers that are searched together where there are many: one and two rings, nearly
SWEEPS = 3  # over all groups, each time with other borders
GROUP_TRIALS = 1  # for each center in a sweep
LEAST_TRIALS = 12  # on all the centers before each sweep, whatever they cost

# The exact methods
EXACT_ROWS = 12  # They have half a million ways to be split in two, which takes some milliseconds.
EXACT_WORK = 1_000_000_000  # Trying every choice of sites may look at this many splits in all.
EXACT_OVERHEAD = 50_000  # The calls for one choice take as long as this many splits.

# Whole rows
FEW_ROWS = 500  # up to here single rows matter, and all are searched
WARM_ROWS = 5000  # up to here an allocation is carried over when the centers move
LUMPY = 16  # a load of so many mean ones is more than exchanges make up for,
HEAVY = 4  # and then those over this many are placed first
COARSE_GRAIN = 0.1  # rows of this share of a center get the full search, and finer ones less
WHOLE_LAYOUTS = 10  # of the best for divisible demand are made whole, before swaps are tried
WHOLE_PER_CENTER = 25  # trials; most end at their bound
WHOLE_WORK = 20_000  # rows, summed over the trials: a few seconds
WHOLE_OVERHEAD = 100  # rows that take as long as a trial's calls themselves
FINALISTS = 5  # a short search ranks plans only roughly, so the best few get a longer one
EXACT_STEPS = 100  # Weiszfeld's steps for whole rows; they usually arrive in twenty
LEAST_SAVING = 5e-4  # a round of allocating and moving that saves a smaller share is the last

# Tabu search
TRIAL_STEPS = 40  # enough to fit, and to come within about a percent
FINALIST_STEPS = 300
STEPS = 120  # while centers still move, and for many rows, which the prices place well
LAST_WORK = 2_500_000  # rows, summed over the steps of each of the last two: about a second
LAST_OVERHEAD = 200  # rows that take as long as a step's calls themselves
STEPS_PER_ROW = 20  # a handful of rows has few ways to go
PERSISTENCE = 4  # times the steps and the centers, while nothing fits: room may be far away
BORDER_ROWS = 24  # searched on each side of a border; those behind them would never cross
OPTIONS = 4  # centers open to every row, as more areas rarely meet; as many arcs as rows are added
FEW_ARCS = 400  # but a few rows may go anywhere, since they may fit nowhere else
PARTNERS = 12  # on each side of a border are paired for swaps; the work grows with the square
RUNNERS_UP = 400  # moves that are looked at for being made in the same step
TENURE = (3, 12)  # steps for which a row may not return; it varies, so that no cycle lasts
FIRST_SURCHARGE = 0.3  # in median leads
RISE = 0.25  # doublings of a surcharge for each step in which its center overflows
FALL = 1.0  # halvings of all for each in which none does
SLOPE = 1.0  # doublings for each border away from room, until all fit: an overflow runs downhill
UNHURRIED = 0.25  # of the steps go without that slope, since the shortest way out is not cheapest
EVENING = 0.03  # of the way to the others' in a step, or a center that was full once is shunned
SURCHARGES = (-7, 25)  # in doublings of the first: from next to free, to more than any trip
FLAT = 0.2  # in mean loads: what the least overflow is fined for

# Repair and packing
RESEATINGS = 30  # a second rarely gains, unless the rows were packed with no regard to cost
EMPTY_SEATS = 4  # at one center; more rows than that move in by the next round
THRESHOLDS = 200  # loads at which the rows that fit into the centers are counted
PROOF_WORK = 30_000_000  # rows, summed over the exhaustive search's steps: a second or two
PROOF_OVERHEAD = 30  # rows that take as long as a step's calls themselves
PACKING_STEPS = 500  # of tabu search in each of the
SHUFFLES = 3  # searches for any packing at all; later ones rarely find what these did not
