"""Make models: chips and generated data, augmentation, networks, export and studies. Only here is torch imported."""
