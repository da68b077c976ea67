"""Mutated inputs that once ended in a traceback, or in a message that named no file."""

import io
import struct
import zipfile

import numpy as np
import pytest

from sensor_bridge.arrays import read_frames
from sensor_bridge.drivers.sensor_logger.exports import read_export
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.packing import pack, unpack


def with_directory_before_the_start(data):
    return data[:-6] + struct.pack("<I", 1_000_000) + data[-2:]


def with_name_that_is_not_utf8(data):
    return data.replace("é".encode(), b"\xf2\x20")


@pytest.mark.parametrize("spoil", [with_directory_before_the_start, with_name_that_is_not_utf8])
def test_a_damaged_export(spoil, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("café/Gravity.csv", "time,x,y,z")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=r"export\.zip: not a readable zip"):
        read_export(path)


@pytest.mark.parametrize("damage", [{"descr": ",f8"}, {"shape": (10**30,)}])
def test_a_damaged_array_header(damage, tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (0,)} | damage)
    with zipfile.ZipFile(path := tmp_path / "imu.npz", "w") as archive:
        for name in ("t.npy", "x.npy"):
            archive.writestr(name, header.getvalue())
    with pytest.raises(InputError, match=r"imu\.npz: not a readable"):
        read_frames(path, Modality.IMU)


def test_a_damaged_array_type_in_a_message():
    message = pack(Frames(Modality.IMU, np.ones(1), np.ones((1, 3))))
    with pytest.raises(InputError, match="not an array type"):
        unpack(message.replace(b"<f8", b",f8"), Frames)
