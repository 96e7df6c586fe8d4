"""A method of the gRPC contract."""

from dataclasses import dataclass
from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass


@dataclass(frozen=True)
class Method:
    method: MethodDescriptor
    """Such as `linker_pb2.DESCRIPTOR.services_by_name["ClassificationLinker"].methods_by_name["Link"]`."""

    @property
    def request(self) -> type[Any]:
        return GetMessageClass(self.method.input_type)

    @property
    def response(self) -> type[Any]:
        return GetMessageClass(self.method.output_type)

    @property
    def service(self) -> str:
        return str(self.method.containing_service.name)

    @property
    def path(self) -> str:
        return f"/{self.method.containing_service.full_name}/{self.method.name}"
