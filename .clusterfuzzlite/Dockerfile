# The meson of the default image, which is Ubuntu 20.04, is too old.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    libxxhash-dev meson ninja-build pkg-config spirv-headers zip
COPY . $SRC/gnarl
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/gnarl
