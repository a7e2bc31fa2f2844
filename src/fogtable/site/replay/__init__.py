"""A record's replay as one file, which needs no server and makes no request."""

from fogtable.core.game import Json
from fogtable.core.record import verify
from fogtable.site.replay.bundle import Bundle
from fogtable.site.replay.packing import pack, patches
from fogtable.site.replay.reel import Reel
from fogtable.site.templating import environment
from fogtable.site.watching import has_odds, secrets_of


def replay_html(record: Json) -> str:
    """Raises `Rejected` for a record that `verify` refuses. Names come from any `seats` in it."""
    match = verify(record)
    rules, reel, review = match.game, Reel(match, record), match.review()
    has_rivals = rules.seats(match.position.config) > 1
    saved = {
        "frames": list(patches(reel.frames())),
        "odds": reel.odds(review) if has_odds(rules) else {},
        "review": review,
        "secrets": secrets_of(record) if has_rivals else None,
    }
    bundle = Bundle(rules)
    template = environment(asset=bundle.url).get_template("replay.html")
    return template.render(
        game=reel.summary(match.position),
        rules=rules,
        setup=pack(saved),
        text=match.text(None),
        import_map=bundle.import_map,
        policy=bundle.policy,
    )
