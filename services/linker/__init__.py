"""Link the concepts of two code lists, in any two languages, and publish the links as SKOS mappings."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
