# shellcheck shell=bash disable=SC2154,SC2016
# debian13 [OPTION…]: run `./dev test` against libpeas-2, in a Debian 13 root under _build
need_packages debian13
system=$build_dir/debian13

# The mounts belong to a namespace that ends with the command, so removing _build is always safe.
inside() {
  as_root unshare --mount sh -ec '
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    mount --rbind /sys "$0/sys"
    exec chroot "$0" env -i -C /src HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"' \
    "$system" "$@"
}

if [ ! -f "$system/ready" ]; then
  # The archive that this machine already uses, unless DEBIAN_MIRROR names another.
  mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
  as_root rm -rf "$system"
  mkdir -p "$build_dir"
  as_root debootstrap --variant=minbase trixie "$system" ${mirror:+"$mirror"}
  as_root cp /etc/hosts "$system/etc/hosts"
  { apt-config dump | grep -i '^Acquire::https\?::proxy' || true; } |
    as_root tee "$system/etc/apt/apt.conf.d/proxy" > /dev/null
  as_root mkdir "$system/src"
  inside apt-get update -qq
  inside env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends libpeas-2-dev
  as_root touch "$system/ready"
fi

# The copy keeps its time stamps and its own _build, so a second run builds only what changed.
as_root find "$system/src" -mindepth 1 -maxdepth 1 ! -name _build -exec rm -rf {} +
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --ignore-failed-read -T - -c | as_root tar -C "$system/src" -x

inside ./dev test "$@"
inside readelf --dynamic _build/tests/plugins/host | grep 'NEEDED.*libpeas-2' ||
  { echo "The tests’ host did not link libpeas-2." >&2 && exit 1; }
