#!/usr/bin/env bash
# Sets up a real sshd for 127.0.0.1:PORT in DIR, with its own keys, settings, home and login shell, so that
# no ~/.ssh is read or written. For root, the far account is nodgate-test. Usage: sshd.sh DIR PORT [SHELL]
#
# By hand:
#   tests/harness/sshd.sh /tmp/far 2222
#   /tmp/far/sshd -D &
#   PATH=/tmp/far/bin:$PATH nodgate run --runtime remote --remote ssh://far -- uname -a
set -euo pipefail

mkdir -p "$1"/{bin,server,home}
dir=$(cd "$1" && pwd)
port=$2
shell=${3:-/bin/sh}
chmod 755 "$dir"

account=$(id -un)
become=
if ((EUID == 0)); then
    account=nodgate-test
    id "$account" &>/dev/null || /usr/sbin/useradd --no-create-home --shell /usr/sbin/nologin "$account"
    become="setpriv --reuid $account --regid $(id -g "$account") --clear-groups"
fi

for key in key server/host_key; do
    [[ -e $dir/$key ]] || ssh-keygen -q -t ed25519 -N '' -C '' -f "$dir/$key"
done
cp "$dir/key.pub" "$dir/server/authorized_keys"
echo "[127.0.0.1]:$port $(<"$dir/server/host_key.pub")" >"$dir/known_hosts"

# sshd finds the home and the shell here, through nss_wrapper.
echo "$account:*:$(id -u "$account"):$(id -g "$account")::$dir/home:$shell" >"$dir/server/passwd"
echo "$account:x:$(id -g "$account"):" >"$dir/server/group"

# It takes all that a client offers, so that tests see what a client gives away.
cat >"$dir/server/config" <<END
ListenAddress 127.0.0.1:$port
HostKey $dir/server/host_key
AuthorizedKeysFile $dir/server/authorized_keys
PidFile none
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PrintMotd no
PrintLastLog no
AcceptEnv *
END

cat >"$dir/sshd" <<END
#!/bin/sh
cd /
exec $become env -i LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=$dir/server/passwd \\
    NSS_WRAPPER_GROUP=$dir/server/group /usr/sbin/sshd -f $dir/server/config -E $dir/server/log "\$@"
END

touch "$dir/config.first"
cat >"$dir/config" <<END
Include $dir/config.first
Host *
    HostName 127.0.0.1
    Port $port
    User $account
    IdentityFile $dir/key
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile $dir/known_hosts
    GlobalKnownHostsFile /dev/null
    KexAlgorithms curve25519-sha256
END

# ssh finds ~/.ssh by the account, whatever HOME says.
cat >"$dir/bin/ssh" <<END
#!/bin/sh
exec $(PATH=/usr/local/bin:/usr/bin:/bin command -v ssh) -F $dir/config "\$@"
END

chmod 755 "$dir/sshd" "$dir/bin/ssh"
chown -R "$account:" "$dir/server" "$dir/home"
