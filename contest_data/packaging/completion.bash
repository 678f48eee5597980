# shellcheck shell=bash
# agon names its own commands and options. Where it names none, bash completes a file's name.
_agon() {
    mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _agon agon
