"""Make models: crops, augmentation, networks, export and studies. Only here is torch imported."""

import os

# These libraries report their use, and Ultralytics installs packages, unless told not to.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
