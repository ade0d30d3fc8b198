from django.dispatch import Signal

# Sent inside the transaction of a split, merge, exclusion or inclusion, with `document`, and the lists of sentences
# that were `removed` from use and `added` to it.
sentences_changed = Signal()
