"""The discrete engine's tuning. `scripts/bench` shows what a change does to quality and speed."""

# The table of costs
TABLE = 3_000_000  # entries that are searched in seconds; more places than fit become cells
WIDEST = 2500  # with more sites the table grows instead, or the cells would be too coarse
CELLS_PER_CENTER = 3  # the fewest that leave a center any choice
SHORTLIST = 6_000_000  # entries, when the sites are all the spots of a network

# Unreachable pairs pay a penalty, in longest trips. A small one keeps the bound tight, so it is
# raised only while demand is left out.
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

# Polishing
POLISH_PLACES = 200_000  # finer cells than these no longer change the choice
POLISH_ROUNDS = 12  # each moves every center that gains; they settle in about five
POLISH_PATIENCE = 2  # samples of sites in a row that hold nothing better
RESCUED = 16  # places without a center whose best sites are tried in one round
