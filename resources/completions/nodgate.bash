# shellcheck shell=bash
# Completion for bash. `nodgate --complete` prints what the shell is to add, then a word a line.
_nodgate() {
    local word adds words=() typed=${COMP_WORDS[COMP_CWORD]}
    # bash makes three words of --option=value.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    [[ $typed == = ]] && typed=
    # Takes the quoting off, without running any of it.
    typed=${typed#[\"\']}
    # shellcheck disable=SC2162
    IFS= read typed <<<"$typed"

    COMPREPLY=()
    {
        read -r adds
        while IFS=$'\t' read -r word _; do
            COMPREPLY+=("$word")
        done
    } < <("${1/#\~\//$HOME/}" --complete "${words[@]}" "$typed" 2>/dev/null)

    if [[ $adds == nothing ]]; then
        # A run's name may hold anything. Inside open quotes, readline adds only the closing one.
        for word in "${!COMPREPLY[@]}"; do
            printf -v "COMPREPLY[word]" %q "${COMPREPLY[word]}"
            if [[ ${COMP_WORDS[COMP_CWORD]} == [\"\']* && ${COMPREPLY[word]} == *\\* ]]; then
                unset "COMPREPLY[word]"
            fi
        done
        COMPREPLY=("${COMPREPLY[@]}")
        return
    fi
    local -A actions=([files]=file [folders]=directory [commands]=command)
    if [[ $adds ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -A "${actions[$adds]}" -- "$typed")
    fi
}
complete -F _nodgate nodgate
