# shellcheck shell=bash
# Bash completion for driftgate. It reads the program's own help, so it suits any release.

_driftgate() {
    local program=${COMP_WORDS[0]/#\~\//$HOME/} word=${COMP_WORDS[COMP_CWORD]}
    local previous=${COMP_WORDS[COMP_CWORD - 1]} names words

    # Bash splits "--format=json" into three words.
    [[ $word != = ]] || word=
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    names=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z-]+( [a-z-]+)?)  .*/\1/p')

    if ((COMP_CWORD == 1)); then
        words="$(cut -d ' ' -f 1 <<<"$names" | sort -u) --help --version"
    else
        local help command=("${COMP_WORDS[1]}")

        if grep -qxF -- "${COMP_WORDS[*]:1:2}" <<<"$names"; then
            command+=("${COMP_WORDS[2]}")
        fi
        help=$("$program" "${command[@]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            words="$(grep -oE -- '--[a-z][a-z-]*' <<<"$help" | sort -u) --help"
        elif [[ $previous =~ ^--[a-z-]+$ && $help =~ $previous\ ([a-z]+(\|[a-z]+)+) ]]; then
            words=${BASH_REMATCH[1]//|/ }
        elif ((COMP_CWORD == 2)) && [[ $word ]]; then
            words=$(awk -v first="${COMP_WORDS[1]}" '$1 == first { print $2 }' <<<"$names")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With nothing to offer, the shell offers files.
complete -o default -F _driftgate driftgate
