"""A fuzzing campaign on two worker processes. For a real cluster, give `Client` its scheduler's address."""

from distributed import Client

import osculate.dask
from osculate.testing import Campaign

if __name__ == "__main__":
    with Client(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as client:
        campaign = Campaign("osculate toi - --json", count=2000, seed=7)
        report = osculate.dask.fuzz(campaign, client=client, chunk_size=500)
    print(report.counts["all"], report.findings)
    assert report.counts["all"]["right"] == 2000
