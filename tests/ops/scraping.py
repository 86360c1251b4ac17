"""Reading /metrics as Prometheus does."""

from prometheus_client.parser import text_string_to_metric_families

TOKEN = "0123456789-for-prometheus"


def scrape(http):
    """A function that sums the samples with a name and some labels."""
    answer = http.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    assert answer.status_code == 200
    families = text_string_to_metric_families(answer.text)
    samples = [sample for family in families for sample in family.samples]

    def total(name, **labels):
        named = [sample for sample in samples if sample.name == name]
        assert named, f"There is no {name}."
        return sum(each.value for each in named if labels.items() <= each.labels.items())

    return total
