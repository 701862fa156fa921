"""The capacity solver's tuning. `scripts/bench` shows what a change does to quality and speed.

A `_WORK` constant is a budget, which sets how many steps are affordable on a problem's size. Its
`_OVERHEAD` is the fixed cost of one step, in the same unit.
"""

# Tolerances, each as a share of the value
ROUNDING = 2e-11  # A sum of a million loads can be off by this much.
TIE = 1e-9  # Costs that are closer than this count as equal.
SAME_LENGTH = 1e-12  # Trips that are closer than this differ only by rounding.

# Whether capacity binds
ROUGH_LLOYD_STEPS = 10  # So many of Lloyd's steps show how far a placement is from fitting.
OVERCROWDED_SHARE = 0.1  # With more overflow, the best placement without capacity is not sought.
BINDING_TRAVEL_SHARE = 0.02  # A capacity that adds this share of travel binds: searches err less.
BINDING_SHARE = 0.03  # So does one that keeps this share of the demand from its nearest center.
FEW_NEW_CENTERS = 20  # More new centers need the best plan without capacity as a start.
MOST_ISLANDS = 12  # So many are checked for room, each by at most so many searches of the roads.

# The transportation problem
# A row that must be served and is not pays this many longest trips, more than any chain of detours.
DUMMY_PENALTY = 100
MASS_PRIORITY = 0.05  # With this share of its mass, a row without weight is still given room.
TOKEN_WEIGHT = 1e-6  # A weightless row gets this share of a usual weight, to prefer a near center.
UNLIMITED = 2  # An infinite capacity counts as this many times the total load.
MAX_TABLE_ENTRIES = 2_000_000  # With more, each row keeps only a shortlist of centers.
MIN_SHORTLIST = 8  # This covers a center and the ring of its neighbours.
SHORTLIST_JITTER = 1e-3  # Without this noise, a crowd on one spot all gets the same shortlist.

# The softmin. Its widths are in median regrets: a wider one converges sooner, and is less exact.
COARSE_WIDTH = 0.1  # The annealing uses this.
FINE_WIDTH = 0.03  # The fine coreset uses this.
ROUNDING_WIDTH = 0.01  # Before rounding, only the rows on a border should be left divided.
COLD_START_WIDTHS = (25, 5, 1)  # With no prices to start from, the width shrinks by these factors.
REGRET_SAMPLE = 2000  # The median regret is taken over about this many rows.
SOFTMIN_CUTOFF = 12  # A center that is dearer by more widths than this gets no share of a row.
MIN_SHARE = 1e-2  # A smaller share of a row does not affect where its center goes.

# Newton's method
NEWTON_STEPS = 80  # This is a limit. About ten are needed where the demand fits.
LOAD_TOLERANCE = 0.2  # Loads must fit to within this × the width × the mean center's load.
ROUNDING_TOLERANCE = 0.2  # Before rounding, they must fit to within this share of a mean row.
ROUGH_LOAD_SHARE = 0.03  # For a rough rounding, this share of a center's load is close enough.
FIRST_RADIUS = 30.0  # The trust radius starts at this many widths, a little beyond the cutoff.
GOOD_GAIN_RATIO = 0.4  # The radius grows if a step gains this share of what the gradient promised.
POOR_GAIN_RATIO = 0.1  # The radius shrinks if a step gains less than this share.
RADIUS_FACTOR = 3  # The radius grows or shrinks by this factor.
MIN_RADIUS, MAX_RADIUS = 1e-3, 1e9  # Outside this range a step is nil or its system is singular.
LINK_SHARE = 3e-3  # A smaller share of a row is left out of the Hessian.
MIN_DAMPING = 0.1  # A center that fits is damped as if it were off by this many tolerances.

# The coresets
CORESET_CELLS = ((300, 20), (3000, 100))  # Coarse and fine each have a base, plus some per center.
ANNEALING_SITES = 1000  # Every step prices all of these. The fine coreset adds their neighbours.
FINE_TABLE_ENTRIES = 20_000_000  # This limits the fine coreset's table of costs to 160 MB.

# Moving centers with divisible demand
DESCENT_STEPS = 60  # This limits the rounds of pricing and recentering. Ten usually suffice.
DESCENT_TOLERANCE = 1e-3  # A saving under this × the width × the travel is lost in the softmin.
CATCH_UP_STEPS = 8  # A trial is dropped if it needs more rounds like its last to be accepted.
TRIALS_PER_CENTER = 15  # The annealing makes this many trials. Later ones rarely win.
ANNEALING_WORK = 16_000_000  # So many table entries, summed over the trials, take a few seconds.
TRIAL_OVERHEAD = 30_000
MIN_TRIALS = 66  # With hundreds of centers, this many trials are made despite the budget.
TEMPERATURE = 0.03  # At first, a loss of this share of one center's travel is readily accepted.
KNAPSACK_MARGIN = 3  # This many times the rows that fill a site on average nearly always fill it.
NEARBY_SWAP_SHARE = 0.4  # This share of the swaps moves a center within its own area.
# This share of the trials makes one more swap, since some swaps pay only in pairs. Without it, the
# travel to 100 centers is 0.7% longer.
DOUBLE_SWAP_SHARE = 0.15
MAX_CHAINED_SWAPS = 3  # With few sites, this gets past the sets already tried, and saves 0.2%.
# A trial makes one swap for so many centers, and fewer once trials fail. With single swaps, the
# travel to 100 centers is 0.3% longer.
CENTERS_PER_SWAP = 25
MIN_PROPOSALS = 24  # A swap looks near this many rows, or one for each center if that is more.
# A higher power of the noise proposes sites farther from the nearest. Without noise, 2 of
# OR-Library's 20 optima are missed.
PROPOSAL_NOISE = 2
CLOSING_RANK_SPREAD = 0.7  # The center to close is among about the best this × √(centers).
OPENING_RANK_SPREAD = 1.5  # The site to open is among about this many best, as gains are reliable.
SAME_VALUE = 1e-4  # Results that differ by a smaller share of the travel count as the same centers.
# Where sites differ in capacity or reach, seeds agree only with more trials at a higher
# temperature, and with several of the best results compared again on the fine coreset.
# Refining only the best one can make the travel 4% to 18% longer.
UNEVEN_TRIALS_FACTOR, UNEVEN_TEMPERATURE, UNEVEN_CONTENDERS = 10, 0.15, 8

# A few sites among many centers that stay
FEW_MOVING_SHARE = 0.2  # If no more of the centers can move, interchange replaces the annealing.
INTERCHANGE_WIDTH = 0.3  # So wide a softmin finds equally good sites in up to half the time.
INTERCHANGE_TRIES = 2  # So many of a center's swaps are solved, as the first is nearly always best.
PREDICTION_ERROR = 0.1  # A swap is solved unless it seems to lose this share of a center's travel.
RESPONSE_DAMPING = 1e-3  # This keeps the prices' response finite where no rows lie on a border.

# Many centers
MANY_CENTERS = 200  # With more, centers are swapped in batches, and tables are handled sparsely.
CORESET_ENTRIES = (8_000_000, 16_000_000)  # The coresets' tables are then kept to these sizes,
LEAST_CELLS = 6  # but have at least this many cells for each center.
CHUNK_ROWS = 200  # So many neighbouring rows share one list of the centers that matter to them.
LIKELY_CENTERS = 40  # This many centers bound what the rows of such a chunk pay.
BALANCE_ROUNDS = 10  # Before any prices are sought, centers are moved this many times
HALF_EMPTY, CROWDED = 0.6, 1.5  # from where they are this full to where they are that full.
CENTERS_PER_BATCH_SWAP = 30  # The first batch swaps one in so many centers.
PROPOSALS_PER_SWAP = 4  # A batch looks near this many rows for each swap.
BATCH_WORK = 50_000_000  # So many table entries, summed over the batches, take some seconds.
GROUP_SIZE = 20  # So many neighbouring centers are annealed together,
GROUP_EFFORT = 0.08  # with this share of the usual trials,
GROUP_SWEEPS = 2  # and so many times over, each time in other groups.
GROUP_SITES_PER_ROW = 4  # A group tries so many of the nearest sites of each of its rows.
MANY_TOLERANCE_FACTOR = 3  # The worst of many centers is slow to fit, and matters little.
MANY_BORDER_ROWS = 10  # A tabu search takes so many rows on each side of a border.
MANY_ALLOCATIONS = 1  # The centers settle on whole rows this many times.
MANY_DESCENT_STEPS = 2  # A batch's successors go on with its descent, so that can be short.

# A series of counts
SERIES_SHARE = 0.25  # A count that starts from the one before gets this share of the work.
ADDED_TRIES = 3  # A center that is added to a plan is tried in this many places.

# The exact methods
EXACT_ROWS = 12  # So many rows have half a million splits, which take some milliseconds.
ENUMERATION_WORK = 1_000_000_000  # Trying every choice of sites may look at this many splits.
ENUMERATION_OVERHEAD = 50_000

# Moving centers with whole rows
FEW_ROWS = 500  # Up to this many, single rows affect the best centers, and all rows are searched.
WARM_START_ROWS = 5000  # With more, rounding anew follows the centers sooner than tabu search does.
VERY_HEAVY = 16  # If a row has this many mean loads, the heavy rows are allocated first.
HEAVY = 4  # A row is heavy from this many mean loads.
FULL_EFFORT_ROW_SHARE = 0.1  # Rows that fill less of a center round well, and get less search.
# So many of the best results for divisible demand are tried first. With only one, 3 of OR-Library's
# 20 optima are missed.
SINGLE_SOURCE_STARTS = 10
SINGLE_SOURCE_TRIALS = 25  # There are this many trials per center. Most end at their bound.
SINGLE_SOURCE_WORK = 20_000  # So many rows, summed over the trials, take a few seconds.
SINGLE_SOURCE_OVERHEAD = 100
RECENTER_STEPS = 100  # This limits Weiszfeld's steps for free centers. Twenty usually suffice.
MIN_SAVING = 5e-4  # A round of allocating and recentering that saves a smaller share is the last.

# Filling the centers in turn
LUMPY_WIDTH = 0.2  # Rows that are large for their centers round best under a softmin this wide.
ROUGH_WIDTH = 1.0  # Rows that get no tabu search at all are rounded once, under this width.
NARROWEST_SHARE = 0.2  # Repeated roundings narrow the softmin down to this share of the first.
STEPS_PER_ROUNDING = 200  # In place of a tabu search, the rows are rounded once for so many steps.
KNAPSACK_CORE = 16  # Every subset of this many rows is tried for a center, as 2 × 256 halves.
TIE_WIDTHS = 1e-3  # Centers whose priced costs differ by fewer softmin widths are tied.
DEPTH_DAMPING = 1e-7  # This keeps the depth finite for full centers that border on no room.
TABU_CENTERS = 20  # With more centers and over FEW_ROWS rows, filling usually beats a tabu search.
GOOD_GAP = 0.025  # It does not if it ends farther above the bound, and then loses up to 2%.
GOOD_MOVING_GAP = 0.004  # Where centers follow their rows, a search gains 0.3% even above this.
CLOSE_GAP = 2e-4  # Rounding that comes within this share of the bound is never searched further.
FILLED_TABU_STEPS = 600  # After filling among many centers, a longer search gains next to nothing.

# Belief propagation
BELIEF_ROWS = 5  # With more rows to a center, filling the centers in turn packs better.
BELIEF_CENTERS = 64  # Up to this many, a tabu search is quick and finds less travel.
BELIEF_ARCS = 12  # A row considers this many centers. With 8, the travel is up to 1.5% longer.
KNAPSACK_ITEMS = 16  # A center weighs this many rows against each other.
BELIEF_WIDTH = 0.05  # The softmin over a row's centers is this many usual trips wide.
BELIEF_NOISE = 1e-3  # Noise of this many usual trips breaks ties, and makes each run differ.
BELIEF_DAMPING = 0.3  # A charge keeps this share of its last value, so that it does not swing.
BELIEF_SETTLED = 0.35  # Labels that fit may still improve until the reinforcement is this strong.
BELIEF_OVERTIME = 1.5  # While nothing fits, a run goes on for this many times its rounds.
STEPS_PER_BELIEF_RUN = 1400  # A careful run takes the place of so many steps of tabu search.
BELIEF_ROUNDS = 60  # It has this many rounds.
KNAPSACK_UNITS = (128, 256)  # It cuts a capacity into a number of units from this range.
QUICK_BELIEFS = (24, 64)  # A run with these rounds and units ends up to 4% worse, in a third.
SITE_BELIEFS = (80, 64)  # A run that also chooses the sites has these.
SITE_BELIEF_RUNS = 2  # There are so many such runs.
BELIEF_SITES = 120  # Each tries this many sites beside the open ones.
BELIEF_CUT = 0.05  # For the longest trip, each seeks sites for a limit that is this share shorter.

# The length of a tabu search
TRIAL_TABU_STEPS = 40  # This is enough for a trial to fit, and to come within about a percent.
TABU_STEPS = 120  # This serves while centers still move, and for many rows, which round well.
FINAL_TABU_WORK = 2_500_000  # So many rows, summed over a final search's steps, take a second.
TABU_STEP_OVERHEAD = 200
TABU_STEPS_PER_ROW = 20  # This limits the long searches, since few rows have few assignments.
INFEASIBLE_STEPS_FACTOR = 4  # While nothing fits, it runs for this × (its steps + the centers).

# The moves of a tabu search
BORDER_ROWS = 24  # So many rows are searched on each side of a border. Others would never cross.
ARCS_PER_ROW = 4  # Each row may go to this many centers, since more areas rarely meet.
MIN_EXTRA_ARCS = 400  # Extra arcs let a few rows go anywhere, since they may fit nowhere else.
SWAP_PARTNERS = 12  # So many rows on each side are paired. The work grows with the square of this.
MOVES_CONSIDERED = 400  # So many of the best moves are checked for being made in the same step.
TABU_TENURE = (3, 12)  # A row may not return for a random number of steps, so no cycle lasts.

# The overflow penalties of a tabu search. Their changes are counted in doublings.
FIRST_PENALTY = 0.3  # Every penalty starts at this many median regrets.
PENALTY_RISE = 0.25  # A penalty rises by this in each step in which its center overflows.
PENALTY_FALL = 1.0  # All fall by this in each step in which no center overflows.
PENALTY_RANGE = (-7, 25)  # They stay between next to nothing and more than any trip.
# Each step pulls every penalty this far toward the mean. Without it, a center that was full once
# is avoided for good, which costs up to 0.8%.
PENALTY_SMOOTHING = 0.03
# Until all rows fit, a penalty rises by this for each border between its center and one with room,
# so that overflow moves toward room. Without it, many more tight cases need bin packing.
PENALTY_SLOPE = 1.0
SLOPE_DELAY = 0.25  # This share of the steps has no slope, as the nearest room may not be cheapest.
# Any overflow is charged for this many mean loads on top of its own size. Without it, a tiny
# overflow is nearly free and the search rarely fits, which costs up to 2.5%.
FLAT_PENALTY = 0.2

# Repair and bin packing
EXCHANGE_ROUNDS = 30  # A second round rarely gains, unless rows were packed regardless of cost.
EMPTY_SLOTS = 4  # At most this many rows can move into one center's room in a round.
CHAIN_ROWS = 16  # An ejection chain considers so many of a center's rows, alone and in pairs.
CHAIN_STEPS_PER_CENTER = 2  # The search for a chain takes at most so many steps for each center.
COUNTING_BOUNDS = 200  # The rows that the centers can hold are counted for this many sizes of load.
BIN_COMPLETION_WORK = 30_000_000  # So many rows, summed over its steps, take a second or two.
BIN_COMPLETION_OVERHEAD = 30

# Trips with a limit: the flows and the search for sites
START_SHARE = 0.15  # The plan with the least travel is only a start, and gets this share of work.
GRADES = 4  # Rows are graded by their weight per load into this many, each of which costs a flow.
COVER_SITES = 1500  # The search tries this many sites at once,
COVER_SITES_PER_CENTER = 3  # or so many for each new center if that is more.
COVER_ENTRIES = 4_500_000  # Its table has this many pairs of a cell and a site,
COVER_CELLS = 5  # or so many cells for each center if that is more.
COVER_TRIALS_PER_CENTER = 60  # The annealing makes this many trials, within its budget.
COVER_WORK = 400_000_000  # So many pairs within the limit, summed over the trials, take a second.
COVER_OVERHEAD = 400_000
COVER_PAIR_WORK = 20  # A pair with an open center takes as long as this many others.
COVER_PATIENCE = 5  # Among many centers that stay, so many trials per center may fail in a row.
COVER_CHOICES = 2  # A trial measures this many sites exactly.
COVER_DOUBLE_SWAP_SHARE = 0.2  # This share of the trials swaps two, which gains 0.1 points.
COVER_TEMPERATURE = 0.015  # At first, a loss of this share of one center's cover is accepted,
COVER_MISS_SCALE = 10  # or of this many times what is missing from the goal, if that is less.
COVER_FINALISTS = 15  # At most this many choices of sites are allocated with whole rows.
ROUNDED_FINALISTS = 2  # Rounding alone packs well, so without a tabu search so many are enough.
COVER_ROUNDS = 3  # Where the sites are a sample, all but the first round try those near the best.
NEARBY_EFFORT = 0.3  # Such a round needs only this share of the trials.
SPOTS_PER_CENTER = 60  # It tries this many sites or spots around each new center.
SPOT_SCALES = (-6, -1)  # A spot lies from 2 ** -6 to 2 ** -1 times the limit away.
LIMIT_CUTS = (0.2, 0.05, 0.01, 1e-4)  # The longest trip is cut by each share until that fails.
CUT_EFFORT = 0.3  # Each cut gets this share of the trials.

# Trips with a limit: whole rows
SURCHARGE_STEP = 5  # On the way from a surcharge to a trip, the softmin narrows by this factor.
LIMIT_TOLERANCE = 1e-3  # A longest trip or a travel that falls by a smaller share ends a search.
ROUGH_TOLERANCE = 0.01  # This is close enough for a stage of the build order, or for a slow search.
STAGE_CUT = 0.3  # A stage's sites are ranked at a limit this far on the way to the final plan's.
LIMIT_MARGIN = 0.02  # Whole rows usually need a limit within this share of that for divisible ones.
# In a shortfall, plans that differ by this share serve equally much. Otherwise a lucky packing of
# one more person would justify any length of trip.
PACKING_NOISE = 2e-3
LIMIT_GUESSES = 8  # So many limits are guessed from minimum cuts, before bisection takes over.
LIMIT_ROUNDS = 10  # This limits the rounds of moving the centers and allocating.
LIMIT_WORK = 5_000_000  # So many pairs of a row and a center, in all rounds, take some seconds.
LEAST_BISECTIONS = 3  # The limit for whole rows is tried this many times more than that allows.
# With more centers, or pairs of a row and a center, the rows beyond the limit are allocated after
# the others. That is several times as fast, but their trips can be a tenth longer.
SURCHARGED_CENTERS, SURCHARGED_ENTRIES = 100, 400_000
LONGEST_POWER = 32  # The sum of the trips to this power stands for the longest.
FAR = 1e100  # This stands for no route, where infinity would give NaN.
RECENTER_HALVINGS = 10  # A free center's step toward its median is halved this often.
