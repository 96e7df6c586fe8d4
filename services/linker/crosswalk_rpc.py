"""The calls of `ClassificationLinker` that read stored lists and mapping sets."""

from dataclasses import dataclass

from linkmill.services.linker.lookups import LookUp, LookUpSettings, look_up
from linkmill.services.linker.stored import StoredMappingSet, StoredScheme, list_mapping_sets, list_schemes
from linkmill.shared.rpc.calls import Call
from linkmill.shared.rpc.service import Functions
from linkmill.shared.store import Store
from linkmill.v1 import linker_pb2 as pb


@dataclass(frozen=True)
class ListRequest:
    pass


@dataclass(frozen=True)
class Schemes:
    schemes: list[StoredScheme]


@dataclass(frozen=True)
class MappingSets:
    mapping_sets: list[StoredMappingSet]


@dataclass(frozen=True)
class LookUpRequest:
    codes: list[str]
    settings: LookUpSettings = LookUpSettings()  # noqa: RUF009  (it is frozen)


@dataclass(frozen=True)
class LookUps:
    results: list[LookUp]


_METHODS = pb.DESCRIPTOR.services_by_name["ClassificationLinker"].methods_by_name
LIST_SCHEMES = Call(_METHODS["ListSchemes"], ListRequest, Schemes)
LIST_MAPPING_SETS = Call(_METHODS["ListMappingSets"], ListRequest, MappingSets)
LOOK_UP = Call(_METHODS["LookUpCodes"], LookUpRequest, LookUps)


def reading_calls(store: Store) -> Functions:
    return {
        LIST_SCHEMES: lambda _: Schemes(list_schemes(store)),
        LIST_MAPPING_SETS: lambda _: MappingSets(list_mapping_sets(store)),
        LOOK_UP: lambda request: LookUps(look_up(store, request.codes, request.settings)),
    }
