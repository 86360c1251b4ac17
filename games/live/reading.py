"""One trip to the database on behalf of many streams."""

from collections.abc import Sequence

from clubs.db import refresh_connection
from clubs.services.accounts import valid_tokens
from games.live.feed import Feed
from games.live.game_feed import GameFeed, close_former_members, fill_game_feeds, out_of_date
from games.live.player_feed import PlayerFeed, fill_player_feeds


def fill(feeds: Sequence[Feed], *, polling: bool) -> None:
    """Check each reader's access afresh, then give them what is new.

    When `polling`, nothing is known to have changed, so only games that did are loaded.
    """
    refresh_connection()
    tokens = valid_tokens().filter(pk__in={feed.token_id for feed in feeds})
    signed_in = set(tokens.values_list("pk", flat=True))
    for feed in feeds:
        feed.closed |= feed.token_id not in signed_in
    of_games = [feed for feed in feeds if isinstance(feed, GameFeed)]
    close_former_members(of_games)

    of_games = [feed for feed in of_games if not feed.closed]
    fill_game_feeds(out_of_date(of_games) if polling else of_games)
    fill_player_feeds([feed for feed in feeds if isinstance(feed, PlayerFeed) and not feed.closed])
