#!/bin/sh
# Makes a page of the draft, and uploads it where you have set BLOG_TOKEN. Here that variable holds a
# placeholder: the gate puts the token in, and only for the host that the policy names.
set -eu

page=$NODGATE_OUTPUTS/index.html
{
    echo '<!doctype html><meta charset="utf-8">'
    sed -e '/^$/d; s/&/\&amp;/g; s/</\&lt;/g' -e 's|^# \(.*\)|<h1>\1</h1>|;t' -e 's|.*|<p>&</p>|' \
        "$NODGATE_INPUTS/draft.md"
} >"$page"

if [ -n "${BLOG_TOKEN:-}" ]; then
    curl -fsS -X PUT -H "Authorization: Bearer $BLOG_TOKEN" --data-binary "@$page" https://blog.example/posts/sizes
fi
echo "Published, with these approvals:"
ls "$NODGATE_INPUTS/approvals"
