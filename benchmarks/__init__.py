"""Speed beside peers, and the papers' tables. Run each as `python -m benchmarks.NAME`."""
