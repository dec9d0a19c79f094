# What the wheel is built with and tested in: see tests/wheel_test.sh.
# tools/lock.sh resolves it into python.lock.
channels: [conda-forge]
dependencies:
  - python=3.12
  - jax=0.10.2
  - jaxlib=0.10.2=cpu*
  - optax
  - python-flatbuffers
  - distributed
  - pytest
  - pytest-xdist
  - pip
  - setuptools
