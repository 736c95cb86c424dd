language: c
# As in the Dockerfile. ClusterFuzzLite reads this only if the workflow has checked the repository out first.
base_os_version: ubuntu-24-04
