"""MessagePack with arrays: the binary form of everything sent or stored. Unpacking runs no code."""

from typing import Any, TypeVar

import msgspec
import numpy as np

from sensor_bridge.errors import InputError

T = TypeVar("T")


def pack(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_from_array)


def unpack(data: bytes, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(data, type=kind, dec_hook=_to_array)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(str(error)) from error


def _from_array(array: np.ndarray | np.generic) -> object:
    if isinstance(array, np.generic):
        return array.item()
    return array.dtype.str, array.shape, array.tobytes()


def _to_array(_: type, packed: Any) -> np.ndarray:
    dtype, shape, data = packed
    try:
        return np.frombuffer(data, dtype).reshape(shape)
    except SyntaxError as error:  # NumPy's verdict on some damaged type names.
        raise ValueError(f"{dtype!r} is not an array type") from error
