train: images/train
val: images/train
names:
  0: shape
