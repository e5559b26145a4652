from tests.support.ontology_files import files

__all__ = ["files"]
