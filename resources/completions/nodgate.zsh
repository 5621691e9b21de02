#compdef nodgate
# `nodgate --complete` prints what the shell is to add, then a word, a tab and its meaning a line.
local line result=1
local -a lines described
lines=("${(@f)$(${(Q)words[1]/#\~\//$HOME/} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
for line in "${(@)lines[2,-1]}"; do
    described+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}")
done
_describe nodgate described && result=0
compset -P 1 '--*='
case $lines[1] in
files) _files && result=0 ;;
folders) _files -/ && result=0 ;;
commands) _command_names -e && result=0 ;;
esac
return result
