#!/bin/sh
# Stands in for podman, which takes a minute to make 200 containers. The file `count` beside it says how many
# there are. In each, /app/lN is a link to the one before it, down to the file /app/l0.
lines() { yes "some plain words" | head -c "$1"; }
shift # The level of its log.
case $1 in
ps) seq "$(cat "${0%/*}/count")" | sed 's/.*/c& c&/' ;;
container)
    for name; do
        case $name in c[0-9]*) printf '{"Id": "%s", "Name": "%s", "State": {"Running": true}}\n' "$name" "$name" ;; esac
    done | paste -s -d, | sed 's/.*/[&]/'
    ;;
logs) seq -f "line %05g" "${2#--tail=}" ;;
exec)
    shift 9
    case $1 in
    out) lines "$2" ;;
    err) lines "$2" >&2 ;;
    /bin/sh)
        for path; do
            case $path in /app/l[1-9]) printf '%s\0l%d\n\0' "$path" $((${path#/app/l} - 1)) ;; esac
        done
        printf end
        ;;
    esac
    ;;
esac
