"""Reading ALFRED's `gen/layouts` and iTHOR's object boxes. Each reader raises ValueError for a wrong file."""

import io
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from homebody.core.camera import Cell, Pose
from homebody.core.rooms import RoomKind
from homebody.core.surveys import SurveyedObject
from homebody.data.alfred.splits import ROOMS_OF_A_KIND, room_names
from homebody.data.alfred.thor import Number, ObjectId, Vector, cell_at, pose_at


class _AlignedBox(Struct):
    center: Vector
    size: Vector


class _OrientedBox(Struct, rename="camel"):
    corner_points: tuple[tuple[Number, Number, Number], ...]


class _Object(Struct, rename="camel"):
    object_id: str
    object_type: str
    name: str
    position: Vector
    rotation: Vector
    axis_aligned_bounding_box: _AlignedBox
    object_oriented_bounding_box: _OrientedBox | None
    pickupable: bool
    is_open: bool


_Rooms = Annotated[list[list[_Object]], Meta(min_length=ROOMS_OF_A_KIND, max_length=ROOMS_OF_A_KIND)]


class _Metadata(Struct):
    kitchens: _Rooms
    living_rooms: _Rooms
    bedrooms: _Rooms
    bathrooms: _Rooms


def read_objects(text: str) -> dict[str, tuple[SurveyedObject, ...]]:
    """The objects of every room, from `ai2thor-object-metadata.json`."""
    metadata = msgspec.json.decode(text, type=_Metadata)
    return {
        name: tuple(map(_surveyed, objects))
        for kind in RoomKind
        for name, objects in zip(room_names(kind), getattr(metadata, f"{kind}s"), strict=True)
    }


def _surveyed(record: _Object) -> SurveyedObject:
    aligned, oriented = record.axis_aligned_bounding_box, record.object_oriented_bounding_box
    return SurveyedObject(
        id=record.object_id,
        cls=record.object_type,
        name=record.name,
        position=record.position.point,
        rotation=record.rotation.point,
        center=aligned.center.point,
        size=aligned.size.point,
        corners=oriented.corner_points if oriented else (),
        pickupable=record.pickupable,
        is_open=record.is_open,
    )


def read_cells(content: bytes) -> tuple[Cell, ...]:
    """From `FloorPlanN-layout.npy`."""
    rows = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False).tolist()
    places = msgspec.convert(rows, Annotated[list[tuple[Number, Number]], Meta(min_length=1)])
    return tuple(sorted({cell_at(x, z) for x, z in places}))


def read_standing_poses(text: str) -> dict[str, Pose]:
    """From `FloorPlanN-openable.json`."""
    poses = msgspec.json.decode(text, type=dict[ObjectId, tuple[Number, Number, Number, Number]])
    return {receptacle: pose_at(*pose) for receptacle, pose in poses.items()}


def read_classes(text: str) -> tuple[str, ...]:
    """From `FloorPlanN-objects.json`."""
    return tuple(sorted(msgspec.json.decode(text, type=set[str])))
