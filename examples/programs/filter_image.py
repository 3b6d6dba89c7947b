"""A small OpenCV program for clgap capture: operations on a UMat run through OpenCL."""

import hashlib

import cv2
import numpy as np


def main() -> None:
    frame = cv2.UMat(np.random.default_rng(1).integers(0, 256, (2160, 3840, 3), dtype=np.uint8))
    for _ in range(10):
        gray = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        smooth = cv2.medianBlur(cv2.GaussianBlur(gray, (5, 5), 0), 5)
        edges = cv2.convertScaleAbs(cv2.Sobel(smooth, cv2.CV_16S, 1, 0))
        result = cv2.resize(cv2.dilate(edges, np.ones((3, 3), np.uint8)), (960, 540)).get()
    print(hashlib.sha256(result.tobytes()).hexdigest())


if __name__ == "__main__":
    main()
