"""The p-median problem: sites for the least sum of costs, and a bound on the optimum."""
