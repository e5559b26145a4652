"""A registry of digital-library services: found on pages, verified, classified and published.

leads -> survey -> verification -> assembly (with subjects and curation) -> catalogue -> dcat
"""
