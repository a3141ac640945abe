"""What the generated result classes build on."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """A field that a later gateway adds is kept as an attribute too."""

    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)


class Image(Model):
    mimeType: str
    data: bytes
