#!/usr/bin/env bash
# Imports the tests' image from this machine's own programs, so that no registry is needed.
# Usage, in an empty folder: image.sh [NAME]. With no name, it only leaves the files in rootfs.tar.
set -euo pipefail

programs=(basename bash cat chmod cp curl cut dirname env git grep head id ln ls mkdir mv perl printf rm
    seq setsid sh sleep stat stty tail touch tr true wc)
perl_base=$(echo /usr/lib/*/perl-base)

mkdir -p root/usr/{bin,lib,lib64} root/{etc,opt/tools,scratch}
ln -s usr/bin usr/lib usr/lib64 root/
for program in "${programs[@]}"; do
    cp -L "$(PATH=/usr/bin:/bin type -P "$program")" root/usr/bin/
done
ldd root/usr/bin/* | grep -oE '\s/\S+' | sort -u | xargs cp -L --parents -t root
cp -rL --parents -t root "$perl_base" /usr/lib/locale/C.utf8

# What only the image has: a program on its own PATH, and a folder that anyone may write to.
printf '#!/bin/sh\necho tool of the image\n' >root/opt/tools/image-tool
chmod -R a+rX root
chmod 755 root/opt/tools/image-tool
chmod 1777 root/scratch

tar -C root --owner=0 --group=0 -cf rootfs.tar .
rm -r root
if (($# > 0)); then
    podman import --quiet --change 'ENV PATH=/opt/tools:/usr/bin' --change 'ENV FROM_IMAGE=yes' rootfs.tar "$1"
    rm rootfs.tar
fi
