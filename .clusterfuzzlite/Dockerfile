FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libgmp-dev libjansson-dev ninja-build zip
COPY . $SRC/objfuzz
WORKDIR $SRC/objfuzz
COPY .clusterfuzzlite/build.sh $SRC/
