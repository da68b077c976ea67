"""A stand-in for each device, at its wire, that can be plugged in and pulled out."""

import ctypes
import errno
import json
import os
import struct
import threading
import time
import tty
from contextlib import suppress
from http.client import HTTPConnection
from itertools import count, cycle
from unittest.mock import MagicMock

import numpy as np

from scripts.rig.processes import PATIENCE, free_port
from sensor_bridge import serial_ports
from sensor_bridge.drivers import lepton, microphone, mlx90640, oak_d
from sensor_bridge.messages import Device
from tests.bridge import wires


class Terminal:
    """A pseudo-terminal under a stable name, as udev would give it."""

    def __init__(self, link):
        self.link = link
        self._device, self.host = os.openpty()
        tty.setraw(self.host)
        os.set_blocking(self._device, False)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.ttyname(self.host))

    def read(self):
        with suppress(BlockingIOError):
            return os.read(self._device, 4096)
        return b""

    def write(self, data):
        with suppress(BlockingIOError):
            os.write(self._device, data)

    def close(self):
        self.link.unlink()
        os.close(self._device)
        os.close(self.host)


class Fake:
    """While plugged in, `step` is called `steps_per_second` times a second."""

    driver: str
    modalities: tuple[str, ...]
    steps_per_second = 20

    def __init__(self, folder, patch):
        self.folder = folder
        self.options = {}
        self.silent = False
        self._thread = None
        self._unplugged = threading.Event()
        self._unplugged.set()
        self.prepare(patch)

    @property
    def plugged(self):
        return not self._unplugged.is_set()

    @property
    def device(self):
        return Device(
            id=self.driver,
            driver=self.driver,
            address=str(self.address),
            room="kitchen",
            options=self.options,
        )

    def plug(self):
        self.connect()
        self._unplugged.clear()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def unplug(self):
        if self.plugged:
            self._unplugged.set()
            self._thread.join()
            self.disconnect()

    def connect(self):
        self.address.parent.mkdir(parents=True, exist_ok=True)
        self.address.touch()

    def disconnect(self):
        self.address.unlink()

    def _run(self):
        start = time.monotonic()
        for number in count():
            if self._unplugged.wait(start + number / self.steps_per_second - time.monotonic()):
                return
            if not self.silent:
                self.step(number)


class SerialFake(Fake):
    def prepare(self, patch):
        patch.setattr(serial_ports, "LINKS", self.folder)
        self.address = self.folder / "by-id" / f"usb-{self.driver}-if00"
        self.heard = b""

    def connect(self):
        self.port = Terminal(self.address)

    def disconnect(self):
        self.port.close()

    def listen(self):
        self.heard += (data := self.port.read())
        return data


class Ld2450(SerialFake):
    driver, modalities = "ld2450", ("radar",)
    steps_per_second = 11

    def step(self, _):
        self.listen()
        self.port.write(wires.ld2450_frame([(-782, 1713, -16)]))


class Rplidar(SerialFake):
    driver, modalities = "rplidar", ("lidar",)
    steps_per_second = 70
    health = b"\0\0\0"

    def connect(self):
        super().connect()
        self.scanning = True  # As an earlier program would leave it.
        self._turn = wires.rplidar_turn(2000)

    def step(self, number):
        commands = self.listen()
        if b"\xa5\x25" in commands:
            self.scanning = False
        if b"\xa5\x52" in commands:
            self.port.write(b"\xa5\x5a\x03\x00\x00\x00\x06" + self.health)
        if b"\xa5\x20" in commands:
            self.port.write(b"\xa5\x5a\x05\x00\x00\x40\x81")
            self.scanning = True
        if self.scanning:
            self.port.write(self._turn[number % 10 * 150 :][:150])


class TiMmwave(SerialFake):
    driver, modalities = "ti-mmwave", ("radar", "doppler")
    steps_per_second = 100
    refuses = b"nothing"

    def connect(self):
        super().connect()
        self.data = Terminal(self.address.with_name(self.address.name.replace("if00", "if03")))
        self.running, self._packet = False, b""

    def disconnect(self):
        super().disconnect()
        self.data.close()

    def prepare(self, patch):
        super().prepare(patch)
        (config := self.folder / "radar.cfg").write_text(wires.TI_CONFIG)
        self.options = {"config": str(config)}

    def step(self, number):
        for command in self.listen().splitlines():
            reply = b"Error -1" if command.startswith(self.refuses) else b"Done"
            self.port.write(b"%s\r\n%s\r\nmmwDemo:/>" % (command, reply))
            self.running = {b"sensorStart": True, b"sensorStop": False}.get(command, self.running)
        if self.running and number % 20 == 0:
            self._packet = wires.ti_packet(number // 20, [[0.5, 2, 0, -0.4, 20]] * 12, np.full((256, 32), 4000))
        self.data.write(self._packet[:920])  # The line's speed.
        self._packet = self._packet[920:]


class Lepton(Fake):
    driver, modalities = "lepton", ("thermal",)
    steps_per_second = 8

    def prepare(self, patch):
        patch.setattr(lepton, "LINKS", self.folder)
        patch.setattr("cv2.VideoCapture", lambda *_: self)
        self.address = self.folder / "usb-GroupGets_PureThermal-video-index0"
        self.settings = {}
        self._images = cycle([wires.lepton_image(seed=seed) for seed in range(3)])
        self._ready = threading.Event()

    def step(self, _):
        self._ready.set()

    def isOpened(self):  # noqa: N802
        return self.plugged

    def set(self, name, value):
        self.settings[name] = value

    def read(self):
        delivered = self._ready.wait(0.5)
        self._ready.clear()
        return delivered, next(self._images) if delivered else None

    def release(self):
        self.settings = {}


class Mlx90640(Fake):
    """Serves the maker's example, which must be put in `example` first."""

    driver, modalities = "mlx90640", ("thermal",)
    steps_per_second = 4

    def prepare(self, patch):
        patch.setattr(mlx90640, "BUSES", self.folder)
        patch.setattr("smbus2.smbus2.ioctl", self._ioctl)
        self.address = self.folder / "i2c-1"
        self.registers = {0x8000: [0], 0x800D: [0x1901]}

    def step(self, number):
        self.registers |= {0x0400: self.example[f"subpage{number % 2}"][:832], 0x8000: [8 | number % 2]}

    def _ioctl(self, _fd, _request, transfer):
        if not self.plugged:
            raise OSError(errno.EREMOTEIO, os.strerror(errno.EREMOTEIO))
        if messages := getattr(transfer, "nmsgs", 0):
            assert transfer.msgs[0].addr == 0x33
            register, *written = struct.unpack(f">{transfer.msgs[0].len // 2}H", bytes(transfer.msgs[0]))
            if messages == 1:
                self.registers[register] = written
            else:
                words = self.example["eeprom"] if register == 0x2400 else self.registers[register]
                ctypes.memmove(transfer.msgs[1].buf, struct.pack(f">{len(words)}H", *words), 2 * len(words))


class OakD(Fake):
    """depthai builds no pipeline without a camera, so this starts at its real queues and messages."""

    driver, modalities = "oak-d", ("pose", "depth")
    steps_per_second = 7
    address = "1.2"

    def prepare(self, patch):
        self._dai = dai = oak_d.load_depthai()
        patch.setattr(oak_d, "USB_DEVICES", self.folder)
        patch.setenv("ACTIVITY_DISCOVERY_MODELS", str(self.folder))
        (self.folder / f"{oak_d.MODEL}.blob").touch()
        (self.folder / "1-2").mkdir(exist_ok=True)
        pipeline = MagicMock()
        node = pipeline.return_value.__enter__.return_value.create.return_value
        node.out.createOutputQueue = lambda **_: self._queues[0]
        node.build.return_value.depth.createOutputQueue = lambda **_: self._queues[1]
        patch.setattr(dai, "Pipeline", pipeline)
        patch.setattr(dai, "Device", MagicMock())
        pose, depth = self._messages = dai.NNData(), dai.ImgFrame()
        maps = wires.heat_maps(dict.fromkeys(range(18), (0.3, 0.6)))
        pose.addTensor(oak_d.HEAT_MAPS, maps, dai.TensorInfo.DataType.FP16)
        depth.setType(dai.ImgFrame.Type.RAW16)
        depth.setSize(640, 400)
        depth.setData(np.full(640 * 400, 2500, "<u2").view(np.uint8))

    def connect(self):
        (self.folder / "1-2" / "idVendor").write_text("03e7\n")
        self._queues = [self._dai.MessageQueue(maxSize=1, blocking=False) for _ in self._messages]

    def disconnect(self):
        (self.folder / "1-2" / "idVendor").unlink()
        for queue in self._queues:
            queue.close()

    def step(self, _):
        for queue, message in zip(self._queues, self._messages, strict=True):
            queue.send(message)


class SensorLogger(Fake):
    driver, modalities = "sensor-logger", ("imu",)
    steps_per_second = 5
    token = "a-token-for-this-watch"

    def prepare(self, _):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.options = {"token": self.token}

    def connect(self):
        pass

    def disconnect(self):
        pass

    def step(self, number):
        push = wires.wrist_push(number, time.time() + np.arange(-50 // self.steps_per_second, 0) / 50)
        with suppress(ConnectionError):
            self.post(f"/{self.token}", json.dumps(push))

    def post(self, path, body, headers=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request("POST", path, body, headers or {})
            return connection.getresponse().status
        finally:
            connection.close()


class Microphone(Fake):
    """A sound card, and an `arecord` that passes on what is written to a pipe: five seconds of audio each second."""

    driver, modalities, address = "microphone", ("sound",), "plughw:CARD=Mic,DEV=0"

    def prepare(self, patch):
        self.audio = np.random.default_rng(0).normal(0, 0.001, microphone.RATE)
        self._card, self._pipe = self.folder / "asound" / "card1", self.folder / "audio"
        (recorder := self.folder / "programs" / "arecord").parent.mkdir()
        recorder.write_text(f"#!/bin/sh\nexec /bin/cat {self._pipe}\n")
        recorder.chmod(0o755)
        patch.setenv("PATH", str(recorder.parent))
        patch.setattr(microphone, "CARDS", self._card.parent)
        self._writer = None

    @property
    def is_open(self):
        return self._writer is not None

    def connect(self):
        (self._card / "pcm0c").mkdir(parents=True)
        (self._card / "id").write_text("Mic\n")
        os.mkfifo(self._pipe)

    def disconnect(self):
        (self._card / "pcm0c").rmdir()
        last = os.open(self._pipe, os.O_RDWR)  # Frees a recorder that is waiting to open it.
        self._pipe.unlink()
        os.close(last)
        self._close()

    def step(self, number):
        size = microphone.RATE // 4
        samples = self.audio.take(np.arange(size) + number * size, mode="wrap")
        try:
            self._writer = self._writer or os.open(self._pipe, os.O_WRONLY | os.O_NONBLOCK)
            with suppress(BlockingIOError):
                os.write(self._writer, (samples * 32_767).astype("<i2").tobytes())
        except OSError:  # Nothing is reading.
            self._close()

    def _close(self):
        if self._writer:
            os.close(self._writer)
        self._writer = None


FAKES = {fake.driver: fake for fake in (Ld2450, Rplidar, TiMmwave, Lepton, Mlx90640, OakD, SensorLogger, Microphone)}
