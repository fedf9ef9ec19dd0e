"""The colours of classes, shared by the figures and the report."""

# Okabe and Ito's set, which readers with any common colour blindness can tell apart, less its yellow,
# which vanishes on white, and its black, which vanishes on a dark page.
CLASSES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
OTHERS = "#9aa1ab"
