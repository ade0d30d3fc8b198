"""Corpora in and out: importing, mending sentences, splits and exports."""
