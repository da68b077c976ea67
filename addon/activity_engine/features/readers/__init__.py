"""A reader for each modality: it says what one frame shows. Change over time is added by the summariser."""

from sensor_bridge.frames import Modality

from .base import Reader
from .depth import DepthReader
from .doppler import DopplerReader
from .imu import ImuReader
from .lidar import LidarReader
from .pose import PoseReader
from .radar import RadarReader
from .sound import SoundReader
from .thermal import ThermalReader

READERS: dict[Modality, type[Reader]] = {
    Modality.DEPTH: DepthReader,
    Modality.DOPPLER: DopplerReader,
    Modality.IMU: ImuReader,
    Modality.LIDAR: LidarReader,
    Modality.POSE: PoseReader,
    Modality.RADAR: RadarReader,
    Modality.SOUND: SoundReader,
    Modality.THERMAL: ThermalReader,
}

__all__ = ["READERS"]
