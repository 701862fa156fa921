"""The continuous engine's tuning. `scripts/bench` shows what a change does to quality and speed."""

# Coresets
BASE_CELLS = 300  # enough to see the shape of a city
CELLS_PER_NEW = 20  # enough to see where in its area a center belongs
CELLS_PER_REQUIRED = 4  # these only mark where little is to be gained
# Each level's size, in first levels, and its sweeps. Coarse levels find the layout cheaply, and
# fine ones tell close layouts apart.
LEVELS = ((1, 10), (3, 2), (12, 0))
LAST_LEVEL_STEPS = 100  # each one saves a far dearer step on the real places

# How many times LEVELS' sweeps a problem gets
FULL_SIZE = 200_000  # places from which preparing them outweighs the search; fewer get more
SIZE_EXPONENT = 0.75  # under 1, so that a smaller problem is still a quicker one
MOST_ALLOWANCE = 6  # more sweeps than that no longer find better placements
PLACES_PER_ALLOWANCE = 10  # a handful of places has few placements to try
LEAST_SHARE = 0.3  # a few centers have few ways to go wrong,
COUNT_PER_SHARE = 25  # and each one adds some, up to a full share at 18
MANY_CENTERS = 100  # beyond this sweeps are long, and are cut
MANY_EXPONENT = 0.4  # so that 1,000 centers take about ten times as long as 50
RESTART_LENGTH = 2  # a thorough search's further runs, in standard ones
SERIES_SHARE = 0.4  # a count that starts from the one before has little left to find,
SERIES_LEAST = 0.7  # but needs the sweeps to kick at least once

# Seeding
FIRST_DRAWS = 8  # k-means++ draws in a batch, plus two for each center so far; few are rejected
MOST_DRAWS = 2048  # each draw is compared with the batch's earlier ones

# Local search
SWEEP_STEPS = 4  # Lloyd's steps of all the centers, to settle the borders between groups
STALL = 1e-5  # a sweep that saves a smaller share has only polished
PATIENCE = 3  # stalled sweeps before a kick; each partitions the centers differently
KICKED = 4  # centers that a kick moves: more than one sweep undoes
KICK_STEPS = 8  # Lloyd's steps after it, since those centers start far from any good spot

# Groups
SMALLEST_GROUP = 7  # a center and its ring of Voronoi neighbours
LARGEST_GROUP = 14  # the work grows with the square of this
BORDERING = 28  # the nearest other centers; no farther one borders on a group
SPOTS = 48  # places priced as a center's next position: a few for each member
MOVES = 21  # starts with one center moved; with NUDGES, a batch still fits the processor's cache
NUDGES = 3  # starts with all shifted a little, which finds what no single move does
ADDITIONS = 10  # starts with a center added, and
REMOVALS = 5  # with one removed; they only price a trade, so they are fewer
LEAST_LOSS = 1e-3  # in group totals: keeps an idle center from taking all the odds,
MOST_LOSS = 1e6  # and a lone one, whose loss is infinite, from having none

# Batched Lloyd
ROUND_STEPS = (3, 4, 6)  # a start's rank is clear long before it has converged,
SURVIVORS = 0.3  # so only this share goes on after each round
PRODUCT_ROWS = 2048  # BLAS multiplies this many on one thread, so its rounding never varies

# Lloyd
TYPICAL_STEPS = 30  # where the progress bar is half full; the real number is not known ahead
RENUMBERINGS = 10  # ties could pass places back and forth for ever

# Moving centers one at a time, for covering and the longest trip
CENTERING_SWEEPS = 50  # the borders between centers settle in about twenty
SETTLING_SWEEPS = 2  # the second one uses the room that the neighbours' moves have made
FIRST_STEP = 0.2  # in radii; longer moves are swaps, which have been tried
STEPS_AWAY = 5  # first steps that a center may drift; places beyond that are not looked at
PATTERN_SPOTS = 15  # enough directions to slide along the rim of a circle
PATTERN_STEPS = 24  # about half of them find nothing,
PATTERN_SHRINK = 0.5  # so the last is a ten-thousandth of the first
