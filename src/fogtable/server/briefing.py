"""A hosted game in words: the game's own text, with what the table adds."""

from fogtable.core.game import Json, has_grader
from fogtable.service.snapshot import Snapshot, timestamp


def briefing(snapshot: Snapshot, slug: str | None) -> str:
    table, game = snapshot.table, snapshot.position.game
    seat = table.seat_of(slug)
    status = status_for(seat, table.status, table.outcome)
    lines = [f"Game {table.public_id}: {status}{', rated' if table.leaderboard else ''}."]
    if table.status == "playing" and slug in table.leavers and seat:
        review = ", and the review comes when they finish" * has_grader(game)
        return f"{lines[0]} You resigned. The others play on{review}."
    # Names are left out: another player could write instructions for the model into theirs.
    if table.size > 1:
        lines[0] += f" You are seat {seat}." if seat else " You are watching."
    if table.status == "waiting":
        lines.append(
            f"Not yet: play begins when every seat is taken. Free: {table.size - len(table.seats)}."
        )
        return "\n".join(lines)
    if len(table.seats) == table.size:
        lines.append(game.text(snapshot.view(slug)))
    if table.outcome:
        lines.append(_result(table.outcome, seat))
    elif seat != table.to_move:
        lines.append(f"Not yet: seat {table.to_move} is to move.")
        if seat and snapshot.position.is_out(seat):
            lines.append(
                "You are out." + " The review comes when the others finish." * has_grader(game)
            )
    elif game.requires_last_action_id and table.deadline:
        lines.append(
            f'Your turn. Add "last_action_id": {table.last_action_id} to your action, '
            f"and send it by {timestamp(table.deadline)}."
        )
    return "\n".join(lines)


def status_for(seat: int | None, status: str, outcome: Json | None) -> str:
    """A game's status as it is for one seat. The table's own says "won" whoever did."""
    if not outcome:
        return status
    winner = outcome["winner"]
    if len(outcome["ranks"]) == 1:
        return "won" if winner else "lost"
    if not winner:
        return "ended with no winner"
    return "won" if winner == seat else "lost" if seat else f"won by seat {winner}"


def _result(outcome: Json, seat: int | None) -> str:
    winner = outcome["winner"]
    result = f"seat {winner} won" if winner else "nobody won"
    if seat and (winner == seat or len(outcome["ranks"]) == 1):
        result = "you won" if winner else "you lost"
    elif seat and winner:
        result = f"you lost, and {result}"
    text = f"Game over: {result} ({outcome['reason'].replace('_', ' ')})."
    payoffs = ", ".join(
        f"{'you' if each == seat else f'seat {each}'} {payoff:+z.10g}"
        for each, payoff in enumerate(outcome.get("payoffs", ()), 1)
    )
    return f"{text} Payoffs: {payoffs}." if payoffs else text
