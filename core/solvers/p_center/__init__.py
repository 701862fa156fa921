"""The p-center problem: sites for the shortest longest trip."""
