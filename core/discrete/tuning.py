"""The discrete engine's tuning. `scripts/bench` shows what a change does to quality and speed."""

# The table of costs
TABLE = 3_000_000  # entries that are searched in seconds; more places than fit become cells
WIDEST = 2500  # with more sites the table grows instead, or the cells would be too coarse
CELLS_PER_CENTER = 3  # the fewest that leave a center any choice
SHORTLIST = 6_000_000  # entries, when the sites are all the spots of a network

# Where the most demand must be served, a pair without a route pays a penalty, in longest trips. A
# small one keeps the bound tight, so it is raised only while demand is left out.
PENALTIES = (4, 4e2, 4e4, 4e6)

# Swaps
LEAST_SAVING = 1e-10  # a smaller share of the total may be rounding

# The Lagrangian bound
PROVEN = 1e-6  # a smaller gap counts as none
ROUNDS = 60  # each looks at every site, and then takes
STEPS = 25  # subgradient steps on the core sites alone
WORK = 3_000_000_000  # entries that the steps may read in all: a few seconds
FIRST_PRICE = 0.3  # of the way from a row's cheapest open site to its second, as optima tend to be
LEAST_SCALE = 1e-3  # of the mean: lets the price of a row that pays nothing move too
DEFLECTION = 0.7  # of the last direction is kept, which damps the subgradient's zigzag
LEAST_STRIDE = 1e-3  # ten halvings without a better bound; it has stalled
# A place is offered its cell's price plus these shares of what it pays more than its cell.
# Which gives the better bound depends on the objective, so both are tried.
PRICE_SHARES = (0.25, 1)

# Shaking, when a gap is left
SHAKES = 300  # then all of OR-Library's p-median instances are solved
SHAKES_PER_CENTER = 20  # a few centers have few ways to go wrong
SHAKE_WORK = 8_000_000  # a swap reads about 1/p of the table, so big tables get fewer shakes
SHAKE_SWAPS = (2, 7)  # one is undone at once, and more lose what was good
SERIES_EFFORT = 0.07  # a count that starts from the one before has little left to find

# Covering and the longest trip
ROUNDING = 1e-12  # of a length that has been weighted and unweighted again
TABLE_ERROR = 2e-7  # of a length on the ground, which a table gives to seven digits
AIM_SERIES_EFFORT = 0.25  # these aims' optima change more from count to count than least travel's

# The most covered
COVER = 16_000_000  # pairs in a 0/1 table; 4,000 places that are all sites are searched exactly
CELLS_PER_COVER = 300  # for each center, where the places do not fit: enough to trace its circle
COVER_STEPS = 1500  # subgradient steps; the bound is then within 0.1% of the LP's
COVER_WORK = 500_000_000  # covering pairs that they may read in all: about a second
COVER_STALL = 20  # steps without a better bound, after which the stride is halved
RECENT = 0.01  # a step's share in how often a column counts as used: the last hundred or so
CORE = 10  # columns for each center that the annealing sees; good choices use no others,
LEAST_CORE = 1000  # and this many cost no more than fewer
MOVES = 400_000  # draws of a column in all annealings: a few seconds
SWAP_DRAWS = 7  # a swap takes as long as so many draws,
ENTRIES_PER_DRAW = 10_000  # and one more for so many entries of the table that it reads
MOVES_PER_PAIR = 10  # of a center and a column; small tables need no more
ANNEALINGS = 2  # one long one is nearly as good, but now and then freezes badly
HEAT = 0.05  # of what the last center is worth: at first centers move freely,
COOLING = 0.1  # and at this share of that heat hardly any do
LEAST_WORTH = 0.02  # of the mean center's, for when nearly everything is covered
NOISE = 8  # rows of random numbers, from which each draw takes a stretch

# The longest trip
# The share by which each set cover shortens the radius, and its share of the patience. Long
# strides get near quickly, and the last two try every radius.
CUTS = ((0.05, 0.01), (0.01, 0.1), (ROUNDING, 0.1), (ROUNDING, 1))
PATIENCE = 30_000  # swaps in one set cover: a few seconds
PATIENCE_PER_PAIR = 2  # of a row and a center; small tables need no more
PROOF_FIRST = 5000  # swaps that take longer than trying to prove that they would fail
TABU = 1e9  # more than any weight that the rows can gather
BISECTIONS = 8  # bounds tried between the radii; each halves what is left unproven
AIM_BELOW = 0.002  # of the rows: a proof's steps aim just under covering them all
FIRST_ROWS = 50  # far places added to the table in a round,
ROWS_PER_CENTER = 10  # and more for each center, since several places pin down each circle
GROWING_ROUNDS = 40  # about ten leave no place too far
GROWING_EFFORT = 0.05  # while places are still missing, a good choice is as useful as the best
NEARBY_ROUNDS = 4  # samples of sites around the chosen; each gains a tenth of the one before
SCATTERED = 2000  # sites from anywhere in each: a circle's middle is often far from demand
PAST_RADIUS = 1.001  # longer trips are all alike to the search

# Polishing
POLISH_PLACES = 200_000  # finer cells than these no longer change the choice
POLISH_ROUNDS = 12  # each moves every center that gains; they settle in about five
POLISH_PATIENCE = 2  # samples of sites in a row that hold nothing better
RESCUED = 16  # places without a center whose best sites are tried in one round
