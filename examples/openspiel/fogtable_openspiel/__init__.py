"""OpenSpiel's hidden-information games, as a Fogtable plug-in."""
