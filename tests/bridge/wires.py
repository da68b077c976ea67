"""What devices put on the wire, built from their specifications."""

import struct

import numpy as np

TI_CONFIG = """% 5 frames a second, 256 range bins and 32 speed bins of 0.2 m/s
sensorStop
# Not a command either
flushCfg
profileCfg 0 77 95 7 57.1 0 0 70 1 200 4000 0 0 30
frameCfg 0 1 32 0 200 1 0
sensorStart
"""


def ld2450_frame(targets):
    """Targets are x and y in mm, and speed in cm/s."""
    words = [[value | 0x8000 if value >= 0 else -value for value in target] for target in targets]
    slots = b"".join(struct.pack("<4H", *slot, 360) for slot in words)
    return b"\xaa\xff\x03\x00" + slots.ljust(24, b"\0") + b"\x55\xcc"


def ti_packet(number, points, heat=None, padding=b"\x0f"):
    """An SDK 3 packet. Points are x, y, z, speed and dB."""
    points = np.reshape(points, (-1, 5))
    parts = {}
    if len(points):
        parts[1] = points[:, :4].astype("<f4").tobytes()
        parts[7] = b"".join(struct.pack("<hh", round(decibels * 10), 500) for decibels in points[:, 4])
    if heat is not None:
        parts[5] = heat.astype("<u2").tobytes()
    body = b"".join(struct.pack("<II", kind, len(part)) + part for kind, part in parts.items())
    length = -(-(40 + len(body)) // 32) * 32
    header = struct.pack("<8I", 0x03060000, length, 0xA1642, number, 0, len(points), len(parts), 0)
    return (b"\x02\x01\x04\x03\x06\x05\x08\x07" + header + body).ljust(length, padding)


def rplidar_turn(millimetres, samples=300):
    """One turn in a round room, starting near 351° as the real device does."""
    degrees = (351 + np.arange(samples) * 360 / samples) % 360
    return b"".join(
        struct.pack("<BHH", 15 << 2 | (2 if index else 1), int(angle * 64) << 1 | 1, millimetres * 4)
        for index, angle in enumerate(degrees)
    )


def lepton_image(celsius=21.0, seed=0, status=0x30):
    """With two rows of telemetry."""
    image = np.zeros((122, 160), np.uint16)
    image[:120] = round((celsius + 273.15) * 100) + np.random.default_rng(seed).integers(-3, 4, (120, 160))
    image[120, 3] = status
    return image


def heat_maps(places):
    """The pose model's output, with a joint at each {map number: (x, y) in 0-1}."""
    maps = np.zeros((1, 19, 32, 57), np.float32)
    rows, columns = np.mgrid[:32, :57] + 0.5
    for number, (x, y) in places.items():
        maps[0, number] = 0.9 * np.exp(-((columns - x * 57) ** 2 + (rows - y * 32) ** 2) / 3)
    return maps


def wrist_push(number, times):
    """An Apple Watch lying face up."""
    names = [f"{quantity}{axis}" for quantity in ("gravity", "acceleration", "rotationRate") for axis in "XYZ"]
    values = dict.fromkeys(names, 0.0) | {"gravityZ": -1.0, "rotationRateX": 0.5}
    payload = [{"name": "wrist motion", "time": int(t * 1e9), "values": values} for t in times]
    return {"messageId": number, "sessionId": "a", "deviceId": "watch", "payload": payload}
