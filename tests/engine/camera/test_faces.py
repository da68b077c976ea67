import cv2
import numpy as np
import pytest

from activity_engine.camera.faces import FaceBlur
from activity_engine.pictures import decode, encode
from tests.engine.camera.teaching import video

# The eyes, nose and mouth of both people in the clip's first frame; model-labelled.
FACES = [np.s_[88:138, 76:112], np.s_[75:128, 335:388]]


def detail(picture):
    return np.abs(cv2.Laplacian(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1.5), cv2.CV_32F)).mean()


@pytest.mark.parametrize("turns", range(4))
def test_faces_lose_their_detail_any_way_up_and_the_rest_keeps_it(shared, turns):
    frame = video(shared / "data/raw/video_faces_intel/head-pose-face-detection-female-and-male.mp4")[0]

    (jpeg,) = FaceBlur().apply([encode(np.rot90(frame, turns))])

    blurred, clothes = np.ascontiguousarray(np.rot90(decode(jpeg), -turns)), np.s_[220:]
    assert all(detail(blurred[face]) < 0.3 * detail(frame[face]) for face in FACES)
    assert detail(blurred[clothes]) > 0.8 * detail(frame[clothes])
