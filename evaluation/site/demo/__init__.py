"""A demo to look around in. Its news items are invented, and a model wrote both them and their gold."""

CORPUS_NAME = "Demo news"
GOLD_NAME = "model-labelled gold"
OPEN_STUDY = "Demo study"
SIMULATED_STUDY = "Demo study with simulated ratings"
STUDY_NAMES = (OPEN_STUDY, SIMULATED_STUDY)
