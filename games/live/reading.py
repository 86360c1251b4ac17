"""One trip to the database on behalf of many streams."""

from collections.abc import Sequence

from games.live.feed import Feed
from games.live.game_feed import GameFeed, close_former_members, fill_game_feeds, out_of_date
from games.live.player_feed import PlayerFeed, fill_player_feeds


def fill(feeds: Sequence[Feed], *, polling: bool) -> None:
    """Give each feed what is new, if its reader still has access.

    When `polling`, nothing is known to have changed, so only games that did are loaded.
    """
    of_games = [feed for feed in feeds if isinstance(feed, GameFeed)]
    try:
        fill_game_feeds(out_of_date(of_games) if polling else of_games)
        fill_player_feeds([feed for feed in feeds if isinstance(feed, PlayerFeed)])
        # Access comes last, so nothing that was committed after it was lost is ever sent.
        _close_signed_out(feeds)
        close_former_members(of_games)
    except BaseException:
        for feed in feeds:
            if feed.has_news:
                feed.cut_off()  # read but not cleared to send: the client resumes
        raise


def _close_signed_out(feeds: Sequence[Feed]) -> None:
    for still_good in {feed.reader.still_good for feed in feeds}:
        theirs = [feed for feed in feeds if feed.reader.still_good is still_good]
        good = still_good({feed.reader.digest for feed in theirs})
        for feed in theirs:
            if feed.reader.digest not in good:
                feed.cut_off()
