"""Wide tables, whose scores are spread over several columns, turned into long ones.

``melt.py`` runs the steps. ``header.py`` reads a header of one or two rows. ``row_roles.py`` and
``column_roles.py`` decide whether the rows and the columns are algorithms, datasets, folds, runs
or items, from the evidence that ``axes.py`` finds in their names and labels.
"""
