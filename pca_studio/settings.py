"""The settings that every analysis shares. A section declares its own beside its code."""

from typing import Any

from pca_studio.recipe import Setting, attachment, choice, flag, integer, mapping, names, number, text

# One for each field of ReadOptions.
READING: tuple[Setting[Any], ...] = (
    SHEET := text("sheet"),
    HEADER_ROW := integer("header_row", None, 0),
    ENCODING := text("encoding"),
    DELIMITER := text("delimiter"),
    DECIMAL := choice("decimal", None, ".", ","),
    TRANSPOSE := flag("transpose", None),
    KEEP_TOTALS := flag("keep_totals", None),
    flag("keep_codes", None),
    flag("keep_blanks", None),
    flag("keep_below", None),
    flag("keep_fractions", None),
    MATRIX := flag("matrix", None),
)
ANNOTATIONS = attachment("annotations")
DETECTION_LIMITS = choice("detection_limits", "clear", "all", "missing")

# What is fitted: a change to any of these refits.
FITTING: tuple[Setting[Any], ...] = (
    VARIABLES := names("variables", None),
    ROLES := mapping("roles", "label", "variable", "category", "supplementary", "ignored"),
    ROW_ROLES := mapping("row_roles", "excluded", "supplementary"),
    FILTER_COLUMN := text("filter_column"),
    FILTER_VALUES := names("filter_values"),
    WEIGHT := text("weight"),
    SAMPLE_SIZE := integer("n", None, 2),
    SCALING := choice("scaling", "standardize", "center", "pareto", "none"),
    TRANSFORM := choice("transform", "none", "log", "log1p", "row_total", "log_cpm", "snv"),
    MOST_VARIABLE := integer("most_variable", None, 2),
    MISSING := choice("missing", "pca", "mean", "complete"),
    KEEP_SPARSE := flag("keep_sparse"),
)

RETAINING = (
    THRESHOLD := number("threshold", 0.85, 1e-9, 1),
    COMPONENTS := integer("components", None, 1),
)

SHOWING = (
    CONVENTION := choice("convention", "r", "spss", "factominer", "textbook"),
    FLIPS := mapping("flips", True, False),  # keyed by the component's number, from "1"
    COMPONENT_NAMES := mapping("component_names"),
    KEEP_ORIENTATION := flag("keep_orientation"),
    X_AXIS := integer("x_axis", 1, 1),
    Y_AXIS := integer("y_axis", 2, 1),
    COLOUR := text("colour"),  # "" is no colour; unset is the first category
    ARROWS := integer("arrows", 10, 1, 100),
    ROW_LABELS := choice("row_labels", "auto", "all", "none"),
    SELECTION := names("selection"),
    SEARCH := text("search", ""),
    OWN_GROUPS := mapping("own_groups"),  # row name -> the group that the user put it in
    NEW_ROWS := attachment("new_rows"),
    NEW_VARIABLES := attachment("new_variables"),
)

SHARED: tuple[Setting[Any], ...] = (*READING, ANNOTATIONS, DETECTION_LIMITS, *FITTING, *RETAINING, *SHOWING)
