"""Evaluations: fixed suites, any agent, and statistics that hold up at few games."""
