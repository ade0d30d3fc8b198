"""Drive the real server over loopback with simulated volunteers: `python -m benchmarks.load TRIAL`."""
