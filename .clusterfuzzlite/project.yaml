language: c
# As in the Dockerfile.
base_os_version: ubuntu-24-04
