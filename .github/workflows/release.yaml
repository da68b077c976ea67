# Publishes the image that addon/config.yaml names, at the version that it names.
name: Release

on:
  release:
    types: [published]

permissions:
  contents: read
  packages: write

defaults:
  run:
    shell: bash

jobs:
  name:
    runs-on: ubuntu-latest
    outputs:
      image: ${{ steps.read.outputs.image }}
      version: ${{ steps.read.outputs.version }}
    steps:
      - uses: actions/checkout@v5
      - id: read
        run: |
          image=$(yq .image addon/config.yaml)
          version=$(yq .version addon/config.yaml)
          if [[ $image != "ghcr.io/${GITHUB_REPOSITORY,,}" ]]; then
            echo "::error::Set image in addon/config.yaml to ghcr.io/${GITHUB_REPOSITORY,,}"
            exit 1
          fi
          if [[ ${GITHUB_REF_NAME#v} != "$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but addon/config.yaml has version $version"
            exit 1
          fi
          printf 'image=%s:%s\nversion=%s\n' "$image" "$version" "$version" >>"$GITHUB_OUTPUT"

  build:
    needs: name
    strategy:
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04 }
          - { arch: aarch64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/build-push-action@v6
        with:
          context: .
          file: addon/Dockerfile
          push: true
          tags: ${{ needs.name.outputs.image }}-${{ matrix.arch }}
          build-args: |
            BUILD_ARCH=${{ matrix.arch }}
            BUILD_VERSION=${{ needs.name.outputs.version }}

  combine:
    needs: [name, build]
    runs-on: ubuntu-latest
    env:
      IMAGE: ${{ needs.name.outputs.image }}
    steps:
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: docker buildx imagetools create --tag "$IMAGE" "$IMAGE-amd64" "$IMAGE-aarch64"
