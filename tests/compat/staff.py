"""A member of staff at the admin's pages, over HTTP."""

import re
from html import unescape

import httpx

PLAYERS, CLUBS = "/admin/clubs/player/", "/admin/clubs/club/"
GAMES, GROUPS = "/admin/games/game/", "/admin/auth/group/"
REPORTS, ENTRANTS = "/admin/clubs/report/", "/admin/tournaments/entrant/"
WEBHOOKS = "/admin/webhooks/webhook/"


class Staff:
    def __init__(self, url, username, password):
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False)
        self.page("/admin/login/")
        self.save("/admin/login/?next=/admin/", username=username, password=password)

    def page(self, path):
        answer = self.http.get(path)
        assert answer.status_code == 200, f"{path} answered {answer.status_code}"
        return answer.text

    def save(self, path, **form):
        """Send a form. The admin redirects once it has accepted one."""
        form["csrfmiddlewaretoken"] = self.http.cookies["csrftoken"]
        answer = self.http.post(path, data=form)
        assert answer.status_code == 302, f"{path} refused the form: {_text(answer.text)}"

    def act(self, path, action, chosen):
        self.save(path, action=action, _selected_action=chosen, confirmed="yes")

    def first_row(self, listing):
        """The path of the first object in a list."""
        return re.search(r'<th class="field-[^>]*><a href="([^"]*/)change/', self.page(listing))[1]

    def statuses(self, paths):
        return {path: self.http.get(path).status_code for path in paths}

    def groups(self):
        """Each group's id by its name."""
        links = re.findall(
            rf'<th[^>]*><a href="{GROUPS}(\d+)/change/">(.*?)</a>', self.page(GROUPS)
        )
        return {_text(name): group for group, name in links}

    def permissions(self, path, *, chosen):
        """The ids of the permissions on a group's page, by names such as "Can view game"."""
        options = re.findall(r'<option value="(\d+)"([^>]*)>(.*?)</option>', self.page(path))
        return {
            _text(label).split(" | ")[-1]: permission
            for permission, attributes, label in options
            if ("selected" in attributes) == chosen
        }

    def access_of(self, player_id):
        """The boxes that are ticked on a player's page: the two flags, and groups by name."""
        page = self.page(f"{PLAYERS}{player_id}/change/")
        ticked = re.findall(r'<input type="checkbox" name="(\w+)"[^>]* checked>([^<]*)', page)
        return sorted(_text(label) if name == "groups" else name for name, label in ticked)

    def history(self, path):
        """When, who and what, for each change to the object at `path`."""
        rows = re.findall(r'<th scope="row">.*?</tr>', self.page(f"{path}history/"), re.DOTALL)
        return [_text(row) for row in rows]


def read_admin(url, passwords, staff_ids, pages, changed):
    """Each member of staff's access and the pages that open to them, the groups, and history."""
    staff = {name: Staff(url, name, passwords[name]) for name in staff_ids}
    root = staff["root"]
    return {
        "access": {name: root.access_of(id_) for name, id_ in staff_ids.items() if name != "root"},
        "pages": {name: member.statuses(pages) for name, member in staff.items()},
        "groups": {
            name: sorted(root.permissions(f"{GROUPS}{group}/change/", chosen=True))
            for name, group in root.groups().items()
        },
        "history": {path: root.history(path) for path in changed},
    }


def _text(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
