"""The snippet harvester: short passages worth reading about an entity, each with its sources."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
