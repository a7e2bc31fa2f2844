"""The referee owns all that makes a game count: deals, house bots, prompts, the reading of
replies, retries, limits and grades. It knows no provider, file or process.
"""
